package millrace.app.file;

import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.UnaryOperator;
import millrace.api.connector.Address;
import millrace.api.connector.Stage;

/** A database as the user named it, with or without {@code stage:} in front. */
public record Place(Address address, boolean isStage) {
    static final String STAGE = "stage:";

    /** A failure begins with {@code where}. */
    public static Place parse(String text, String where) {
        return parse(text, where, UnaryOperator.identity());
    }

    /** One in a file, whose relative paths start at that file's folder. */
    static Place read(Entry entry) {
        return parse(entry.text(), entry.where(), address -> Folder.locate(address, entry));
    }

    private static Place parse(String text, String where, UnaryOperator<Address> located) {
        boolean isStage = text.strip().toLowerCase(Locale.ROOT).startsWith(STAGE);
        Place place = new Place(
                located.apply(Connectors.address(text.strip().substring(isStage ? STAGE.length() : 0), where)), false);
        return isStage ? place.asStage(where) : place;
    }

    public Place asStage(String where) {
        if (open().isEmpty()) {
            throw new WrongInputException(where + ": a stage has to be in PostgreSQL, MySQL, MariaDB or SQLite");
        }
        return new Place(address, true);
    }

    public Stage stage() {
        return open().orElseThrow();
    }

    private Optional<Stage> open() {
        return ServiceLoader.load(Stage.Opener.class)
                .findFirst()
                .flatMap(stages -> stages.open(Connectors.of(address), address));
    }

    /** Whether it keeps changes for any number of readers, so that a list of targets needs no stage. */
    boolean servesMany() {
        return isStage || Connectors.of(address).servesMany();
    }

    public String prefix() {
        return isStage ? STAGE : "";
    }

    @Override
    public String toString() {
        return prefix() + address;
    }
}
