package dev.porthole.sqlguard.internal.engine.postgres;

import dev.porthole.sqlguard.internal.query.Hints;
import org.jspecify.annotations.Nullable;

final class PostgresHints implements Hints {
    @Override
    public @Nullable String correction(Idiom idiom) {
        return switch (idiom) {
            case TOP, LIMIT_WITH_COMMA, BACKTICKS, BRACKETS, NOLOCK, APPLY, DATEADD, DATEDIFF ->
                idiom.usualCorrection();
            default -> null;
        };
    }

    @Override
    public String call(Job job) {
        return switch (job) {
            case NOW -> "now()";
            case TODAY -> "current_date";
            case REPLACE_NULL -> "COALESCE(a, b)";
            case LENGTH -> "length(x)";
            case SUBSTRING -> "substr(x, start, n)";
            case POSITION -> "strpos(x, part)";
            case JOIN_TEXTS -> "string_agg(x::text, ',')";
            case DATE_PART -> "extract(year FROM x)";
            case FORMAT_DATE -> "to_char(x, 'YYYY-MM')";
            case TRUNCATE_DATE -> "date_trunc('month', x)";
            case CHOOSE -> "CASE WHEN test THEN a ELSE b END";
            case RANDOM -> "random()";
        };
    }
}
