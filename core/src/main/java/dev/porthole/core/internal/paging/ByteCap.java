package dev.porthole.core.internal.paging;

import dev.porthole.core.answer.Answer;
import dev.porthole.core.answer.Format;
import java.util.Optional;
import java.util.function.IntFunction;

/** Keeps an answer within {@code maxBytes}, measured on the text that is sent. */
public final class ByteCap {
    private ByteCap() {}

    /** The answer with the most of {@code items} that fits; empty if even that with none does not. */
    public static <A extends Answer> Optional<A> largest(
            int items, IntFunction<A> withItems, Format format, int maxBytes) {
        A whole = withItems.apply(items);
        if (fits(whole, format, maxBytes)) {
            return Optional.of(whole);
        }
        A best = null;
        int least = 0;
        int most = items - 1;
        while (least <= most) {
            int middle = (least + most) >>> 1;
            A candidate = withItems.apply(middle);
            if (fits(candidate, format, maxBytes)) {
                best = candidate;
                least = middle + 1;
            } else {
                most = middle - 1;
            }
        }
        return Optional.ofNullable(best);
    }

    public static boolean fits(Answer answer, Format format, int maxBytes) {
        String text = answer.toText(format);
        return text.length() <= maxBytes && (3 * text.length() <= maxBytes || Format.bytes(text) <= maxBytes);
    }
}
