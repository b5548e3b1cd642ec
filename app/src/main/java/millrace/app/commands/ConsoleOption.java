package millrace.app.commands;

import java.io.File;
import java.util.Map;
import java.util.Stack;
import millrace.app.file.Connectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** {@code --console [HOST:PORT]}. It names no class of the console, so none is loaded without it. */
public final class ConsoleOption {
    @Option(
            names = "--console",
            arity = "0..1",
            paramLabel = "HOST:PORT",
            preprocessor = LeavesFiles.class,
            description = "Serve the web console, its JSON API, /health and /metrics. Default: 127.0.0.1:7480.")
    @Nullable
    String address;

    /** Empty for the default address, and null if the option is not given. */
    public @Nullable String address() {
        return address;
    }

    /** In {@code run --console shop.yaml}, the word after the option is not its value. */
    static final class LeavesFiles implements IParameterPreprocessor {
        @Override
        @SuppressWarnings("JdkObsolete") // picocli's choice
        public boolean preprocess(Stack<String> words, CommandSpec command, ArgSpec option, Map<String, Object> info) {
            if (words.isEmpty() || "=".equals(info.get("separator")) || !namesReplication(words.peek())) {
                return false;
            }
            option.setValue("");
            return true;
        }

        private static boolean namesReplication(String word) {
            return Connectors.isAddress(word) || word.matches("(?i).*(/.*|\\.ya?ml)") || new File(word).exists();
        }
    }
}
