package dev.porthole.sqlguard.internal.sql;

import static java.util.stream.Collectors.joining;

import dev.porthole.core.Engine;
import java.util.Arrays;
import java.util.List;

/** A name with its qualifiers, outermost first. A part that is left out, as in {@code db..t}, is empty. */
public record QualifiedName(List<Name> parts) {
    public static QualifiedName of(Engine engine, String... parts) {
        return new QualifiedName(
                Arrays.stream(parts).map(part -> Name.quoted(engine, part)).toList());
    }

    public int size() {
        return parts.size();
    }

    public Name last() {
        return parts.get(size() - 1);
    }

    /** The text of the part that stands this far before the last one; empty if there is none. */
    public String qualifier(int distance) {
        return distance < size() ? parts.get(size() - 1 - distance).text() : "";
    }

    /** The last part alone. */
    public QualifiedName unqualified() {
        return new QualifiedName(List.of(last()));
    }

    /** All but the last part. */
    public QualifiedName parent() {
        return new QualifiedName(parts.subList(0, size() - 1));
    }

    @Override
    public String toString() {
        return parts.stream().map(Name::text).collect(joining("."));
    }
}
