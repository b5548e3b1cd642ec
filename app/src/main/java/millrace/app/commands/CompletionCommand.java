package millrace.app.commands;

import static java.util.Objects.requireNonNull;

import millrace.app.console.Console;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code millrace completion}. */
@Command(
        name = "completion",
        description = "Prints a script that has bash or zsh complete the commands and their options.",
        footer = "  millrace completion > ~/.local/share/bash-completion/completions/millrace")
public final class CompletionCommand implements Runnable {
    private final Console console;

    @Spec
    @Nullable
    CommandSpec own;

    public CompletionCommand(Console console) {
        this.console = console;
    }

    @Override
    public void run() {
        CommandSpec root = requireNonNull(own).root();
        console.print(AutoComplete.bash(root.name(), root.commandLine()));
    }
}
