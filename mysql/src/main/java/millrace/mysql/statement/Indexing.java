package millrace.mysql.statement;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.mysql.statement.Tokens.Token;
import millrace.sql.match.Naming;
import org.jspecify.annotations.Nullable;

/**
 * What a statement did to its first table's indexes and foreign keys. An index that is dropped goes by a name that no shape has, so a unique index that was
 * gone for a while is known by the statement that brings it back.
 *
 * @param foreign whether it may have dropped or added a foreign key
 * @param unique the columns of each unique index that it added, in lower case and as it left them named
 */
public record Indexing(boolean foreign, List<Set<String>> unique) {
    public static final Indexing NONE = new Indexing(false, List.of());
    private static final Indexing FOREIGN = new Indexing(true, List.of());

    /** Of a part of an ALTER TABLE, which may be that of a column. */
    static Indexing of(List<Token> clause, @Nullable Clause ofColumn) {
        if (ofColumn != null) {
            return clause.stream().anyMatch(token -> token.is("UNIQUE", "KEY", "SERIAL"))
                    ? new Indexing(false, List.of(Set.of(Naming.ignoringCase(ofColumn.newName()))))
                    : NONE;
        }
        if (clause.stream().anyMatch(token -> token.is("FOREIGN", "REFERENCES"))) {
            return FOREIGN;
        }
        Tokens tokens = new Tokens(clause);
        if (tokens.accept("DROP")) {
            return tokens.accept("CONSTRAINT") ? FOREIGN : NONE;
        }
        tokens.takeUntil("UNIQUE");
        return tokens.hasMore() ? ofUnique(tokens) : NONE;
    }

    /** Reads the next list of columns. */
    static Indexing ofUnique(Tokens tokens) {
        tokens.takeUntil("(");
        Tokens parts = new Tokens(tokens.takeUntil(")"));
        Set<String> columns = new HashSet<>();
        while (parts.hasMore()) {
            columns.add(Naming.ignoringCase(parts.peek().text()));
            parts.takeUntil(",");
        }
        return columns.isEmpty() ? NONE : new Indexing(false, List.of(columns));
    }

    Indexing and(Indexing other) {
        return new Indexing(
                foreign || other.foreign,
                Stream.concat(unique.stream(), other.unique.stream()).toList());
    }

    public boolean makesUnique(Collection<String> columns) {
        return unique.contains(folded(columns));
    }

    public boolean makesUniqueWithin(Collection<String> columns) {
        return unique.stream().anyMatch(folded(columns)::containsAll);
    }

    private static Set<String> folded(Collection<String> columns) {
        return columns.stream().map(Naming::ignoringCase).collect(Collectors.toSet());
    }
}
