package dev.porthole.core.spi;

import java.util.Optional;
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

    /** It is the start of a text that may hold sensitive values, and may have been cut if it has this many bytes. */
    record Cut(int bytes) implements Exposure {}

    /**
     * It is the value of a key-value row, and is judged by the key in another column of the result.
     *
     * @param kindOfKey the kind of a key's value, such as {@code phone}; empty if that is not sensitive
     */
    record Keyed(int keyColumn, Function<String, Optional<String>> kindOfKey) implements Exposure {}

    /** It is a sensitive column as it stands, shown as a pseudonym of this kind, such as {@code email}. */
    record Plain(String kind) implements Exposure {}

    /** It is computed from a sensitive column, or may be. */
    record Derived() implements Exposure {}
}
