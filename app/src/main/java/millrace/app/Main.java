package millrace.app;

import static java.util.Objects.requireNonNullElse;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import millrace.app.commands.CheckCommand;
import millrace.app.commands.CompletionCommand;
import millrace.app.commands.ConflictsCommand;
import millrace.app.commands.CutoverCommand;
import millrace.app.commands.DiagnoseCommand;
import millrace.app.commands.DropCommand;
import millrace.app.commands.ErrorsCommand;
import millrace.app.commands.InitCommand;
import millrace.app.commands.PauseCommand;
import millrace.app.commands.PruneCommand;
import millrace.app.commands.RefreshCommand;
import millrace.app.commands.RegisterCommand;
import millrace.app.commands.ResumeCommand;
import millrace.app.commands.RunCommand;
import millrace.app.commands.SchemaCommand;
import millrace.app.commands.StatusCommand;
import millrace.app.commands.VerifyCommand;
import millrace.app.console.Console;
import millrace.app.console.LogFormat;
import millrace.app.console.Shutdown;
import millrace.app.demo.DemoCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Parses the command line, and turns each kind of failure into its message and exit status. */
@Command(
        name = "millrace",
        description = "Keeps tables in one database equal to tables in another, by reading the source's log.",
        synopsisSubcommandLabel = "COMMAND",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        usageHelpWidth = 100,
        versionProvider = Main.Version.class,
        footerHeading = "%nExamples:%n",
        footer = {
            "  millrace demo",
            "  millrace run postgresql://app@db1/shop postgresql://dw@db2/shop",
            "  millrace status shop.yaml",
            "",
            "Exit status: 0 done, 1 stopped or a problem found, 2 a wrong call or file."
        })
public final class Main {
    private final Console console;

    @Option(names = "--verbose", scope = ScopeType.INHERIT, description = "Print a stack trace with an error.")
    void verbose(boolean on) {
        console.setVerbose(on);
    }

    @Option(
            names = "--log-format",
            paramLabel = "FORMAT",
            scope = ScopeType.INHERIT,
            description =
                    "Write news and errors as plain or json lines. Default: auto, which is plain with live progress on a terminal.")
    void logFormat(LogFormat format) {
        console.setFormat(format);
    }

    private Main(Console console) {
        this.console = console;
    }

    public static void main(String[] arguments) {
        Shutdown.ownProcess();
        Console console = Console.standard();
        Shutdown.exit(run(console, arguments));
    }

    public static int run(Console console, String... arguments) {
        try {
            return parserFor(console, arguments).execute(arguments);
        } catch (OutOfMemoryError e) {
            return console.failed(e);
        }
    }

    static CommandLine parserFor(Console console, String... arguments) {
        CommandLine commandLine = new CommandLine(new Main(console));
        commandsFor(console, arguments).forEach(commandLine::addSubcommand);
        return commandLine
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(console.help())
                .setParameterExceptionHandler((wrong, unused) -> wrongCall(console, wrong))
                .setExecutionExceptionHandler((failure, command, parsed) -> console.failed(failure));
    }

    /** Only the command that is named, if one is, since reading the annotations of all takes a tenth of the start. */
    private static List<Object> commandsFor(Console console, String... arguments) {
        Map<String, Object> commands = new LinkedHashMap<>();
        commands.put("demo", new DemoCommand(console));
        commands.put("run", new RunCommand(console));
        commands.put("init", new InitCommand(console));
        commands.put("check", new CheckCommand(console));
        commands.put("status", new StatusCommand(console));
        commands.put("diagnose", new DiagnoseCommand(console));
        commands.put("verify", new VerifyCommand(console));
        commands.put("refresh", new RefreshCommand(console));
        commands.put("conflicts", new ConflictsCommand(console));
        commands.put("errors", new ErrorsCommand(console));
        commands.put("cutover", new CutoverCommand(console));
        commands.put("pause", new PauseCommand(console));
        commands.put("resume", new ResumeCommand(console));
        commands.put("register", new RegisterCommand(console));
        commands.put("prune", new PruneCommand(console));
        commands.put("drop", new DropCommand(console));
        commands.put("schema", new SchemaCommand(console));
        commands.put("completion", new CompletionCommand(console));
        Object named = arguments.length == 0 ? null : commands.get(arguments[0]);
        return named == null || named instanceof CompletionCommand ? List.copyOf(commands.values()) : List.of(named);
    }

    private static int wrongCall(Console console, CommandLine.ParameterException wrong) {
        StringWriter help = new StringWriter();
        if (!CommandLine.UnmatchedArgumentException.printSuggestions(wrong, new PrintWriter(help, true))) {
            help.write(wrong.getCommandLine().getUsageMessage(CommandLine.Help.Ansi.OFF));
        }
        console.error(wrong.getMessage() + "\n" + help.toString().stripTrailing());
        return Console.WRONG_CALL;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "Millrace " + requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(unpackaged)")
            };
        }
    }
}
