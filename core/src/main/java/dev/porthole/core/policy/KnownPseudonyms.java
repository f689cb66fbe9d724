package dev.porthole.core.policy;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The pseudonyms that one caller was lately shown, with their values, so that it can ask for their rows. */
public final class KnownPseudonyms {
    private static final int MOST = 20_000;
    private static final int LONGEST_VALUE = 400;

    private final Map<String, Object> values = new LinkedHashMap<>(16, 0.75f, true);

    /** The value that a pseudonym stands for, as the answer would have held it. */
    public synchronized Optional<Object> valueOf(String pseudonym) {
        return Optional.ofNullable(values.get(pseudonym));
    }

    public synchronized void add(String pseudonym, Object value) {
        if (value instanceof String text && text.length() > LONGEST_VALUE) {
            return;
        }
        values.put(pseudonym, value);
        if (values.size() > MOST) {
            values.remove(values.keySet().iterator().next());
        }
    }
}
