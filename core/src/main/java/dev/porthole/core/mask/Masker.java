package dev.porthole.core.mask;

import dev.porthole.core.PortholeException;
import dev.porthole.core.answer.Cells;
import dev.porthole.core.answer.Format;
import dev.porthole.core.env.Policy;
import dev.porthole.core.names.PlainNames;
import dev.porthole.core.policy.KnownPseudonyms;
import dev.porthole.core.spi.Exposure;
import dev.porthole.core.spi.RowSink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Masks the rows of one result. */
public final class Masker {
    private static final String MASKED = "<masked>";
    private static final int LONGEST_DOMAIN = 255;
    private static final int MOST_FINDS = 500;
    private static final int MOST_BYTES_OF_A_CHAR = 3;

    private final boolean masks;
    private final List<RowSink.Column> columns;
    private final Exposure[] exposures;
    private final Pseudonyms pseudonyms;
    private final ValueScanner scanner;
    private final boolean[] masked;
    private final Map<List<Object>, RowSink.Found> firstFinds = new HashMap<>();
    private boolean hasKeyed;

    /** For a result whose pseudonyms the caller cannot use again, such as the millions of an export. */
    public Masker(Policy policy, Supplier<byte[]> key, List<RowSink.Column> columns, Runnable checkpoint) {
        this(policy, key, null, columns, checkpoint);
    }

    public Masker(
            Policy policy,
            Supplier<byte[]> key,
            @Nullable KnownPseudonyms known,
            List<RowSink.Column> columns,
            Runnable checkpoint) {
        this.masks = policy.masks();
        this.columns = columns;
        this.pseudonyms = new Pseudonyms(key, known);
        this.scanner = new ValueScanner(policy, checkpoint);
        this.exposures = new Exposure[columns.size()];
        this.masked = new boolean[columns.size()];
        for (int i = 0; masks && i < masked.length; i++) {
            exposures[i] = columns.get(i).exposure();
            masked[i] = exposures[i] instanceof Exposure.Plain || exposures[i] instanceof Exposure.Derived;
            hasKeyed |= exposures[i] instanceof Exposure.Keyed;
        }
    }

    /** Replaces in place what may not be shown. */
    public void mask(@Nullable Object[] row) {
        // A key is judged as it is stored, and may itself have been changed by then.
        @Nullable Object[] stored = hasKeyed ? row.clone() : row;
        for (int i = 0; masks && i < row.length; i++) {
            Object value = row[i];
            if (exposures[i] instanceof Exposure.Clear) {
                // Most cells are numbers or plain words, which need no more thought.
                if (value instanceof String text) {
                    List<Find> finds = scanner.find(text);
                    if (!finds.isEmpty()) {
                        put(row, i, without(finds, i, text, stored));
                    }
                }
            } else if (exposures[i] instanceof Exposure.Derived) {
                // Even a NULL: under mask: output, nullif(substr(ssn, 1, 1), '2') would spell a value out.
                row[i] = MASKED;
            } else if (value != null) {
                put(row, i, shown(i, exposures[i], value, stored));
            }
        }
    }

    private void put(@Nullable Object[] row, int column, Object shown) {
        if (!shown.equals(row[column])) {
            masked[column] = true;
            row[column] = shown;
        }
    }

    private Object shown(int column, Exposure exposure, Object value, @Nullable Object[] row) {
        if (exposure instanceof Exposure.Clear) {
            return value instanceof String text ? without(scanner.find(text), column, text, row) : value;
        } else if (exposure instanceof Exposure.Plain plain) {
            return pseudonyms.of(plain.kind(), value);
        } else if (exposure instanceof Exposure.Keyed keyed) {
            Object key = row[keyed.keyColumn()];
            return key == null ? MASKED : shown(column, keyed.ofKey().apply(Cells.text(key)), value, row);
        } else if (exposure instanceof Exposure.Part part) {
            return value instanceof String text ? shownPart(column, part, text, row) : value;
        } else if (exposure instanceof Exposure.MailDomain) {
            return isDomain(Cells.text(value).strip()) ? value : MASKED;
        }
        return exposure instanceof Exposure.Revealed ? value : MASKED;
    }

    private String shownPart(int column, Exposure.Part part, String text, @Nullable Object[] row) {
        ValueScanner inside = scanner.under(part.keys());
        if (text.length() < part.cutAt() / MOST_BYTES_OF_A_CHAR || Format.bytes(text) < part.cutAt()) {
            return without(inside.find(text), column, text, row);
        }
        // A cast may have padded it since, which would make a cut word look whole.
        return inside.cleanCut(text.stripTrailing());
    }

    private String without(List<Find> finds, int column, String text, @Nullable Object[] row) {
        String shown = ValueScanner.replace(text, finds);
        if (!shown.equals(text) && (hasKeyed ? firstFinds.size() < MOST_FINDS : !masked[column])) {
            Object key = exposures[column] instanceof Exposure.Keyed keyed ? row[keyed.keyColumn()] : null;
            String name = key == null ? null : Cells.text(key);
            firstFinds.putIfAbsent(List.of(column, String.valueOf(name)), new RowSink.Found(column, text, name));
        }
        return shown;
    }

    private static boolean isDomain(String text) {
        String name = text.startsWith("@") ? text.substring(1) : text;
        int lastLabel = name.lastIndexOf('.') + 1;
        return name.isEmpty()
                || (name.length() <= LONGEST_DOMAIN
                        && lastLabel > 1
                        && Character.isLetter(Characters.at(name, lastLabel))
                        && PlainNames.holdsOnly(name, ".-"));
    }

    /** For each column that is shown, and each of its keys, the first cell in which a value was found. */
    public List<RowSink.Found> firstFinds() {
        return List.copyOf(firstFinds.values());
    }

    /** The columns that are masked by their lineage, or in which a value was. */
    public List<String> maskedColumns() {
        List<String> names = new ArrayList<>();
        for (int i = 0; i < masked.length; i++) {
            if (masked[i]) {
                names.add(columns.get(i).name());
            }
        }
        return List.copyOf(names);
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
            case INVALID_REQUEST, NOT_ALLOWED, TOO_COSTLY, SETUP_REQUIRED, AUTH_FAILED, CONNECTION_FAILED, BUSY ->
                failure;
        };
    }
}
