package dev.porthole.sqlguard.internal.engine.mysql;

import dev.porthole.core.spi.catalog.Kind;
import dev.porthole.sqlguard.internal.query.Hints;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class MySqlHints implements Hints {
    @Override
    public @Nullable String correction(Idiom idiom) {
        return switch (idiom) {
            case TOP, FETCH, NOLOCK, DOUBLE_COLON, ILIKE, DISTINCT_ON, NULLS, FILTER, FULL_JOIN ->
                idiom.usualCorrection();
            case BRACKETS -> "`name`, not [name]";
            case DATEADD -> "x + INTERVAL 1 DAY, not DATEADD";
            case DATEDIFF -> "TIMESTAMPDIFF(DAY, earlier, later), not DATEDIFF with a unit";
            default -> null;
        };
    }

    @Override
    public String call(Job job) {
        return switch (job) {
            case NOW -> "NOW()";
            case TODAY -> "CURDATE()";
            case REPLACE_NULL -> "COALESCE(a, b)";
            case LENGTH -> "CHAR_LENGTH(x)";
            case SUBSTRING -> "SUBSTR(x, start, n)";
            case POSITION -> "INSTR(x, part)";
            case JOIN_TEXTS -> "GROUP_CONCAT(x SEPARATOR ',')";
            case DATE_PART -> "EXTRACT(YEAR FROM x)";
            case FORMAT_DATE -> "DATE_FORMAT(x, '%Y-%m')";
            case TRUNCATE_DATE -> "DATE_FORMAT(x, '%Y-%m-01')";
            case CHOOSE -> "IF(test, a, b)";
            case RANDOM -> "RAND()";
        };
    }

    @Override
    public String whyUnreadable(Kind kind) {
        return Kind.ROUTINES.contains(kind)
                ? "A routine's body needs GRANT SHOW_ROUTINE (MySQL 8) or SELECT ON mysql.proc (MariaDB)."
                : "A view's definition needs GRANT SHOW VIEW.";
    }

    @Override
    public Optional<String> grantToTraceViews() {
        return Optional.of("GRANT SHOW VIEW and SELECT on what they read");
    }
}
