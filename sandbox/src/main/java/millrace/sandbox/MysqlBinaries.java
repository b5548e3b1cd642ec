package millrace.sandbox;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The programs of MariaDB or of MySQL. Neither comes in a jar, so they are found on this machine, or installed. */
public record MysqlBinaries(Path server, boolean mariaDb) {
    /** From the PATH. If there is none, Debian's package is installed, which takes root or sudo. */
    public static MysqlBinaries ofMariaDb() {
        return new MysqlBinaries(Installer.fromDebian("mariadbd", "mariadb-server"), true);
    }

    /** The one that {@code MILLRACE_MYSQLD} names. Else conda-forge's, which is for x86 and takes micromamba. Else none. */
    public static Optional<MysqlBinaries> ofMysql() {
        String named = System.getenv("MILLRACE_MYSQLD");
        if (named != null) {
            return Optional.of(new MysqlBinaries(Path.of(named), false));
        }
        Path home = Installer.SHARED.resolve("millrace-mysql-" + System.getProperty("user.name"));
        Path server = home.resolve("bin/mysqld");
        return Programs.find("micromamba")
                .filter(unused -> "amd64".equals(System.getProperty("os.arch")))
                .map(micromamba -> {
                    Installer.install(
                            () -> Files.isExecutable(server),
                            List.of(List.of(
                                    micromamba.toString(),
                                    "create",
                                    "-y",
                                    "-q",
                                    "-p",
                                    home.toString(),
                                    "-c",
                                    "conda-forge",
                                    "mysql-server")));
                    return new MysqlBinaries(server, false);
                });
    }
}
