package millrace.app.commands;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import millrace.api.connector.Address;
import millrace.api.connector.Problem;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.app.console.Console;
import millrace.app.file.Place;
import millrace.app.file.ReplicationSpec;
import millrace.engine.Checkup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code millrace init}. */
@Command(
        name = "init",
        description = "Prints a commented replication file for what it finds.",
        footer = "  millrace init postgresql://app@db1/shop postgresql://dw@db2/shop > shop.yaml")
public final class InitCommand implements Callable<Integer> {
    private static final String TEMPLATE = """
            # Try this file with `millrace check FILE`, and start it with `millrace run FILE`.

            # A replication is known by its name at its target.
            name: %s

            # ${NAME} is read from the environment, and ${file:PATH} from a file.
            # A relative path starts at this file's folder.
            source: %s
            target: %s

            # auto: fill missing or empty tables, and stop at one that holds rows
            # replace: empty such a table first
            # none: load nothing, and start from now
            load: auto

            # net-effect applies each row's last state, and readers see only whole transactions.
            # The others are serial, group-by-table, parallel-by-table and parallel-by-hash.
            apply:
              strategy: net-effect

            # Without this key every table is copied, those created later too. To choose, take out the
            # comment signs and keep the lines you want. To leave one out, write `name: {skip: true}`.
            # tables:""";

    private final Console console;

    @Parameters(index = "0", paramLabel = "SOURCE", description = "The address to copy from.")
    String source = "";

    @Parameters(index = "1", paramLabel = "TARGET", description = "The address to copy to.")
    String target = "";

    public InitCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        ReplicationSpec spec = ReplicationSpec.between(Place.parse(source, "SOURCE"), Place.parse(target, "TARGET"));
        Checkup checkup = spec.endpoints().withBoth((from, to) -> Checkup.of(from, to, spec.settings()));
        console.print(TEMPLATE.formatted(
                literal(spec.name()),
                scalar(spec.source().prefix() + withVariables(spec.source().address(), "SOURCE")),
                scalar(spec.target().prefix() + withVariables(spec.target().address(), "TARGET"))));
        for (Table table : checkup.tables().stream()
                .filter(each -> !each.kind().equals(TableKind.Plain.UOW))
                .toList()) {
            console.print("#   " + literal(table.name().toString()) + ":");
        }
        for (Problem problem : checkup.problems()) {
            console.print("\n# To mend first: " + problem.toString().replaceAll("\\R", "\n# "));
        }
        return 0;
    }

    /** Each secret becomes a variable, such as SOURCE_PASSWORD. */
    private static String withVariables(Address address, String role) {
        if (!address.isOfServer()) {
            return address.scheme().equals("jdbc")
                    ? "${" + role + "_URL}"
                    : address.prefix() + address.path().replace("${", "$${");
        }
        String user = address.user() == null ? "" : Address.escape(address.user());
        String credentials = user + (address.password() == null ? "" : ":${" + role + "_PASSWORD}");
        StringJoiner options = new StringJoiner("&", "?", "").setEmptyValue("");
        address.options()
                .forEach((name, value) -> options.add(name + "="
                        + (Address.isSecret(name)
                                ? "${" + role + "_"
                                        + name.toUpperCase(Locale.ROOT).replaceAll("\\W", "_") + "}"
                                : Address.escape(value))));
        return address.prefix() + (credentials.isEmpty() ? "" : credentials + "@") + address.hosts() + "/"
                + Address.escape(address.path()) + options;
    }

    private static String literal(String text) throws IOException {
        return scalar(text.replace("${", "$${"));
    }

    /** A JSON string is a YAML string too. */
    private static String scalar(String text) throws IOException {
        return text.matches("(?!null$)[A-Za-z][\\w.:/@?&=%${}-]*[\\w}]") ? text : JSON.std.asString(text);
    }
}
