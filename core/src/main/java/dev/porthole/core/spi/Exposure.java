package dev.porthole.core.spi;

import java.util.List;
import java.util.function.Function;

/** What may be shown of an output column, given where its data comes from. */
public sealed interface Exposure {
    Exposure CLEAR = new Clear();
    Exposure REVEALED = new Revealed();
    Exposure MAIL_DOMAIN = new MailDomain();
    Exposure DERIVED = new Derived();

    /** It comes from no sensitive column. Its text is still searched for sensitive values. */
    record Clear() implements Exposure {}

    /** It comes only from columns in {@code revealColumns}, so it is shown as it is. */
    record Revealed() implements Exposure {}

    /** It is what follows an email's at sign, which is all of a value that has none. Only a domain is shown. */
    record MailDomain() implements Exposure {}

    /**
     * It is a part of a text that may hold sensitive values.
     *
     * @param keys what leads to it in its document, which says what its own keys mean: {@code api}, for {@code key}
     * @param cutAt the bytes from which on it may have been cut at its end
     */
    record Part(List<String> keys, int cutAt) implements Exposure {}

    /**
     * It is the value of a key-value row, and is judged by the key in another column of the result.
     *
     * @param ofKey what may be shown of a key's value
     */
    record Keyed(int keyColumn, Function<String, Exposure> ofKey) implements Exposure {}

    /** It is a sensitive column as it stands, shown as a pseudonym of this kind, such as {@code email}. */
    record Plain(String kind) implements Exposure {}

    /** It is computed from a sensitive column, or may be. */
    record Derived() implements Exposure {}
}
