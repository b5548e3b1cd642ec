import java.io.IOException;
import java.nio.file.Path;
import millrace.app.embed.Millrace;
import millrace.app.embed.Running;

/** Brings a copy up to date, and keeps it so until Enter is pressed: java -cp 'lib/*' KeepCopy.java shop.yaml */
public class KeepCopy {
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Millrace shop = Millrace.fromFile(Path.of(arguments[0]));
        shop.runOnce();
        try (Running running = shop.start()) {
            System.out.println("The copy is current. Press Enter to stop.");
            System.in.read();
            if (!running.isAlive()) {
                running.await(); // throws what stopped it
            }
        }
        shop.status().forEach(report -> System.out.println(report.name() + " is " + report.state() + "."));
    }
}
