package millrace.api.source;

/** A table's full definition, in its engine's own terms. A target of that engine recognises the implementation. */
public interface Definition {}
