package dev.porthole.sqlguard.internal.engine.sqlite;

import dev.porthole.sqlguard.internal.query.Hints;
import org.jspecify.annotations.Nullable;

final class SqliteHints implements Hints {
    @Override
    public @Nullable String correction(Idiom idiom) {
        return switch (idiom) {
            case TOP, FETCH, NOLOCK, DOUBLE_COLON, ILIKE, DISTINCT_ON -> idiom.usualCorrection();
            case INTERVAL -> "datetime(x, '+1 day'), not INTERVAL";
            case EXTRACT -> "strftime('%Y', x), not EXTRACT";
            case DATEADD -> "datetime(x, '+1 day'), not DATEADD";
            case DATEDIFF -> "julianday(later) - julianday(earlier), not DATEDIFF";
            default -> null;
        };
    }

    @Override
    public String call(Job job) {
        return switch (job) {
            case NOW -> "datetime('now')";
            case TODAY -> "date('now')";
            case REPLACE_NULL -> "COALESCE(a, b)";
            case LENGTH -> "length(x)";
            case SUBSTRING -> "substr(x, start, n)";
            case POSITION -> "instr(x, part)";
            case JOIN_TEXTS -> "group_concat(x, ',')";
            case DATE_PART -> "strftime('%Y', x)";
            case FORMAT_DATE -> "strftime('%Y-%m', x)";
            case TRUNCATE_DATE -> "date(x, 'start of month')";
            case CHOOSE -> "iif(test, a, b)";
            case RANDOM -> "random()";
        };
    }
}
