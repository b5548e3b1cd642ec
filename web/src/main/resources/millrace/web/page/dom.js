// The page is built from these alone, so names and values are never anything but text.

export const $ = (id) => document.getElementById(id);

/** Takes "tag.class.class", optionally an object of attributes, and then children. Null and false are left out. */
export function h(shape, ...rest) {
  const [tag, ...classes] = shape.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") element.onclick = value;
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...nodes(rest));
  return element;
}

/** Changes only what differs, so that focus, selection and scrolling outlast each second's update. */
export function show(parent, ...children) {
  const wanted = nodes(children);
  wanted.forEach((node, place) => {
    const present = parent.childNodes[place];
    if (!present) parent.append(node);
    else if (present.nodeName !== node.nodeName) present.replaceWith(node);
    else update(present, node);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function update(present, node) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (present.data !== node.data) present.data = node.data;
    return;
  }
  for (const name of present.getAttributeNames()) {
    if (!node.hasAttribute(name)) present.removeAttribute(name);
  }
  for (const { name, value } of node.attributes) {
    if (present.getAttribute(name) !== value) present.setAttribute(name, value);
  }
  present.onclick = node.onclick;
  show(present, ...node.childNodes);
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false)
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

export const pill = (tone, text) => h(`span.pill.${tone}`, text);

export const empty = (text) => h("p.empty", text);

/** Resolves to whether the dialog was closed by its first button. */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}
