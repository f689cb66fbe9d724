package dev.porthole.core.internal.explore;

import dev.porthole.core.Engine;
import dev.porthole.core.internal.catalog.VisibleCatalog;
import dev.porthole.core.spi.catalog.Definition;
import dev.porthole.core.spi.catalog.Kind;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Shows a definition, or says why not. */
final class Definitions {
    private Definitions() {}

    static @Nullable String shown(VisibleCatalog catalog, Definition definition, Consumer<String> notes) {
        if (definition.text() == null) {
            notes.accept(unreadable(catalog.call().engine(), definition.kind()));
            return null;
        }
        Optional<String> text = catalog.redaction().definition(definition.text());
        if (text.isEmpty()) {
            notes.accept("A definition is withheld, since it uses objects that this environment does not show.");
        }
        return text.orElse(null);
    }

    private static String unreadable(Engine engine, Kind kind) {
        return switch (engine) {
            case SQLSERVER ->
                "A definition cannot be read: it is encrypted or not SQL, or needs GRANT VIEW DEFINITION.";
            case MYSQL ->
                Kind.ROUTINES.contains(kind)
                        ? "A routine's body needs GRANT SHOW_ROUTINE (MySQL 8) or SELECT ON mysql.proc (MariaDB)."
                        : "A view's definition needs GRANT SHOW VIEW.";
            case POSTGRES, SQLITE -> "A definition cannot be read.";
        };
    }
}
