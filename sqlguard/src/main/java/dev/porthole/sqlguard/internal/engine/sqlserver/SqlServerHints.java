package dev.porthole.sqlguard.internal.engine.sqlserver;

import dev.porthole.core.spi.catalog.Kind;
import dev.porthole.sqlguard.internal.query.Hints;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class SqlServerHints implements Hints {
    @Override
    public @Nullable String correction(Idiom idiom) {
        return switch (idiom) {
            case LIMIT,
                    DOUBLE_COLON,
                    ILIKE,
                    DISTINCT_ON,
                    NULLS,
                    FILTER,
                    RECURSIVE,
                    INTERVAL,
                    EXTRACT,
                    USING,
                    BOOLEANS,
                    PIPES -> idiom.usualCorrection();
            case BACKTICKS -> "[name], not `name`";
            default -> null;
        };
    }

    @Override
    public String call(Job job) {
        return switch (job) {
            case NOW -> "SYSDATETIME()";
            case TODAY -> "CAST(SYSDATETIME() AS date)";
            case REPLACE_NULL -> "COALESCE(a, b)";
            case LENGTH -> "LEN(x)";
            case SUBSTRING -> "SUBSTRING(x, start, n)";
            case POSITION -> "CHARINDEX(part, x)";
            case JOIN_TEXTS -> "STRING_AGG(x, ',')";
            case DATE_PART -> "DATEPART(year, x)";
            case FORMAT_DATE -> "FORMAT(x, 'yyyy-MM')";
            case TRUNCATE_DATE -> "DATEFROMPARTS(YEAR(x), MONTH(x), 1)";
            case CHOOSE -> "IIF(test, a, b)";
            case RANDOM -> "NEWID()";
        };
    }

    @Override
    public String whyUnreadable(Kind kind) {
        return "A definition cannot be read: it is encrypted or not SQL, or needs GRANT VIEW DEFINITION.";
    }

    @Override
    public Optional<String> grantToTraceViews() {
        return Optional.of("GRANT VIEW DEFINITION");
    }
}
