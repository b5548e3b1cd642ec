package millrace.mysql.statement;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import millrace.api.data.TableName;
import millrace.mysql.statement.Effect.Kind;
import millrace.mysql.statement.Tokens.Token;

/** Finds a statement's {@link Effect}. Only what is known to be harmless is taken for that. */
final class Classifier {
    private final Tokens tokens;
    private final String database;

    Classifier(Tokens tokens, String database) {
        this.tokens = tokens;
        this.database = database;
    }

    Effect statement() {
        tokens.skipSettings();
        if (tokens.accept("SET")) {
            return tokens.peek().is("PASSWORD", "DEFAULT", "ROLE") ? Effect.NONE : Effect.UNKNOWN;
        }
        Token verb = tokens.take();
        return switch (verb.quoted() ? "?" : verb.text().toUpperCase(Locale.ROOT)) {
            case "", "GRANT", "REVOKE", "FLUSH", "OPTIMIZE", "INSTALL", "UNINSTALL" -> Effect.NONE;
            case "ANALYZE" -> tokens.peek().is("TABLE", "TABLES") ? Effect.NONE : Effect.UNKNOWN;
            case "TRUNCATE" -> {
                tokens.accept("TABLE");
                yield new Effect(Kind.EMPTIED, List.of(tokens.tableName(database)));
            }
            case "CREATE" -> creation();
            case "DROP" -> ofTables(Kind.REMOVED, true);
            case "REPAIR" -> ofTables(Kind.ALTERED, true);
            case "RENAME" -> {
                Effect both = ofTables(Kind.REMOVED, true);
                yield new Effect(both.kind(), both.tables(), List.of(), true, Indexing.NONE);
            }
            case "ALTER" -> alteration();
            case "INSERT", "REPLACE", "DELETE" -> ofTheServer();
            case "UPDATE" -> ofTheServer().equals(Effect.NONE) && tokens.accept("SET") ? Effect.NONE : Effect.UNKNOWN;
            default -> Effect.UNKNOWN;
        };
    }

    /** Hosted servers keep a heartbeat in their own database, and log it as a statement. */
    private Effect ofTheServer() {
        tokens.skipAll("IGNORE", "INTO", "FROM");
        return tokens.tableName(database).schema().equals("mysql")
                        && !tokens.peek().is(",")
                ? Effect.NONE
                : Effect.UNKNOWN;
    }

    private Effect creation() {
        boolean replaces = tokens.accept("OR") && tokens.accept("REPLACE");
        tokens.skipAll("ONLINE", "OFFLINE");
        if (tokens.accept("UNIQUE")) {
            tokens.takeUntil("ON");
            List<TableName> table = List.of(tokens.tableName(database));
            return new Effect(Kind.NONE, table, List.of(), false, Indexing.ofUnique(tokens));
        }
        return replaces ? ofTables(Kind.REMOVED, false) : Effect.NONE;
    }

    private Effect ofTables(Kind kind, boolean ofSeveral) {
        boolean wholeDatabase = tokens.accept("DATABASE", "SCHEMA");
        if (!wholeDatabase && !tokens.accept("TABLE", "TABLES")) {
            return Effect.NONE;
        }
        skipIfExists();
        if (wholeDatabase) {
            return new Effect(kind, List.of(new TableName(tokens.take().text(), "")));
        }
        List<TableName> tables = new ArrayList<>();
        do {
            tables.add(tokens.tableName(database));
            tokens.takeUntil(",", "TO");
        } while (ofSeveral && tokens.hasMore());
        return new Effect(kind, tables);
    }

    private Effect alteration() {
        tokens.skipAll("ONLINE");
        // With IGNORE, a new unique index deletes rows.
        Kind worst = tokens.accept("IGNORE") ? Kind.ALTERED : Kind.NONE;
        tokens.skipAll("ONLINE", "IGNORE");
        if (!tokens.accept("TABLE")) {
            return Effect.NONE;
        }
        skipIfExists();
        List<TableName> tables = new ArrayList<>(List.of(tokens.tableName(database)));
        if (!tokens.accept("NOWAIT") && tokens.accept("WAIT")) {
            tokens.take();
        }
        List<Clause> clauses = new ArrayList<>();
        boolean renames = false;
        Indexing indexing = Indexing.NONE;
        while (tokens.hasMore()) {
            List<Token> clause = tokens.takeUntil(",");
            Kind kind = kindOf(clause);
            Clause ofColumn = kind == Kind.NONE ? null : Clause.of(clause);
            if (ofColumn != null) {
                clauses.add(ofColumn);
            }
            worst = Collections.max(List.of(worst, ofColumn == null ? kind : Kind.EDITED));
            tables.addAll(otherTables(clause));
            indexing = indexing.and(Indexing.of(clause, ofColumn));
            renames |= renamesTable(clause);
        }
        return new Effect(worst, tables, clauses, renames && tables.size() == 2, indexing);
    }

    private static Kind kindOf(List<Token> clause) {
        if (clause.isEmpty()) {
            return Kind.NONE;
        }
        Token first = clause.get(0);
        Token second = clause.get(Math.min(1, clause.size() - 1));
        if (renamesTable(clause) || (first.is("CONVERT") && second.is("TABLE"))) {
            return Kind.REMOVED;
        }
        if (clause.stream().anyMatch(token -> token.is("CASCADE", "BLACKHOLE"))
                || (has(clause, "REFERENCES") && has(clause, "NULL"))) {
            return Kind.ALTERED;
        }
        boolean harmless = (first.is("ADD")
                        && second.is(
                                "INDEX",
                                "KEY",
                                "UNIQUE",
                                "FULLTEXT",
                                "SPATIAL",
                                "CONSTRAINT",
                                "FOREIGN",
                                "CHECK",
                                "PARTITION"))
                || (first.is("DROP") && second.is("INDEX", "KEY", "CHECK", "FOREIGN", "CONSTRAINT"))
                || (first.is("RENAME", "ALTER") && second.is("INDEX", "KEY"))
                || (first.is("ENABLE", "DISABLE") && second.is("KEYS"))
                || (first.is("REORGANIZE", "REBUILD", "OPTIMIZE", "ANALYZE", "COALESCE")
                        && second.is("PARTITION")
                        && !has(clause, "IN"))
                || (first.is("PARTITION", "REMOVE") && second.is("BY", "PARTITIONING"))
                || first.is(
                        "COMMENT",
                        "DEFAULT",
                        "CHARSET",
                        "CHARACTER",
                        "COLLATE",
                        "AUTO_INCREMENT",
                        "ENGINE",
                        "FORCE",
                        "ALGORITHM",
                        "LOCK",
                        "ROW_FORMAT",
                        "KEY_BLOCK_SIZE",
                        "STATS_PERSISTENT",
                        "STATS_AUTO_RECALC",
                        "STATS_SAMPLE_PAGES");
        return harmless && !has(clause, "PRIMARY") ? Kind.NONE : Kind.ALTERED;
    }

    /** The table that a partition is exchanged with or turned into, and the table's new name. */
    private List<TableName> otherTables(List<Token> clause) {
        boolean renames = renamesTable(clause);
        List<TableName> tables = new ArrayList<>();
        for (int at = 1; at < clause.size(); at++) {
            if (clause.get(at - 1).is("TABLE")
                    || (renames
                            && clause.get(at - 1).is("RENAME", "TO", "AS")
                            && !clause.get(at).is("TO", "AS"))) {
                boolean qualified = at + 2 < clause.size() && clause.get(at + 1).is(".");
                tables.add(
                        qualified
                                ? new TableName(
                                        clause.get(at).text(),
                                        clause.get(at + 2).text())
                                : new TableName(database, clause.get(at).text()));
            }
        }
        return tables;
    }

    private static boolean renamesTable(List<Token> clause) {
        return clause.size() > 1 && clause.get(0).is("RENAME") && !clause.get(1).is("INDEX", "KEY", "COLUMN");
    }

    private void skipIfExists() {
        if (tokens.accept("IF")) {
            tokens.skipAll("NOT", "EXISTS");
        }
    }

    private static boolean has(List<Token> clause, String word) {
        return clause.stream().anyMatch(token -> token.is(word));
    }
}
