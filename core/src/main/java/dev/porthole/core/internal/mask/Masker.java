package dev.porthole.core.internal.mask;

import dev.porthole.core.PortholeException;
import dev.porthole.core.env.Policy;
import dev.porthole.core.spi.Exposure;
import dev.porthole.core.spi.RowSink;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Masks the rows of one result. */
public final class Masker {
    private static final String MASKED = "<masked>";

    private final boolean masks;
    private final List<RowSink.Column> columns;
    private final Exposure[] exposures;
    private final Pseudonyms pseudonyms;
    private final ValueScanner scanner;
    private final boolean[] masked;

    public Masker(Policy policy, Supplier<byte[]> key, List<RowSink.Column> columns) {
        this.masks = policy.masks();
        this.columns = columns;
        this.pseudonyms = new Pseudonyms(key);
        this.scanner = new ValueScanner(policy);
        this.exposures = new Exposure[columns.size()];
        this.masked = new boolean[columns.size()];
        for (int i = 0; masks && i < masked.length; i++) {
            exposures[i] = columns.get(i).exposure();
            masked[i] = exposures[i] instanceof Exposure.Plain || exposures[i] instanceof Exposure.Derived;
        }
    }

    /** Replaces in place what may not be shown. */
    public void mask(@Nullable Object[] row) {
        for (int i = 0; masks && i < row.length; i++) {
            Exposure exposure = exposures[i];
            Object value = row[i];
            if (exposure instanceof Exposure.Clear) {
                if (value instanceof String text) {
                    String shown = scanner.clean(text);
                    if (!shown.equals(text)) {
                        masked[i] = true;
                        row[i] = shown;
                    }
                }
            } else if (exposure instanceof Exposure.Plain plain) {
                row[i] = value == null ? null : pseudonyms.of(plain.kind(), value);
            } else if (!(exposure instanceof Exposure.Revealed)) {
                // Even a NULL: nullif(substr(ssn, 1, 1), '2') would spell a value out by where its NULLs fall.
                row[i] = MASKED;
            }
        }
    }

    /** The columns that are masked by their lineage, or in which a value was. */
    public List<String> maskedColumns() {
        List<String> names = new ArrayList<>();
        for (int i = 0; i < masked.length; i++) {
            if (masked[i]) {
                names.add(columns.get(i).name());
            }
        }
        return Collections.unmodifiableList(names);
    }

    /** Text from a database, such as a comment or a definition, with any sensitive values in it replaced. */
    public static String withoutValues(Policy policy, String text) {
        return policy.masks() ? new ValueScanner(policy).cleanCode(text) : text;
    }

    /**
     * A failure without the values that an engine quoted in it. What is said of signing in is left whole, since no row
     * has been read by then and a login looks like an email; so are hints, unless they can be the engine's own.
     */
    public static PortholeException withoutValues(Policy policy, PortholeException failure) {
        return switch (failure.code()) {
            case SQL_ERROR ->
                failure.withMessage(withoutValues(policy, failure.getMessage()))
                        .withHint(withoutValues(policy, failure.hint()));
            case NOT_FOUND, PERMISSION_DENIED, NOT_READ_ONLY, TIMEOUT ->
                failure.withMessage(withoutValues(policy, failure.getMessage()));
            case INVALID_REQUEST, NOT_ALLOWED, SETUP_REQUIRED, AUTH_FAILED, CONNECTION_FAILED, BUSY -> failure;
        };
    }
}
