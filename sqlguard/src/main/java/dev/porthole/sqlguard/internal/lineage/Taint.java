package dev.porthole.sqlguard.internal.lineage;

import dev.porthole.core.mask.Kind;
import dev.porthole.core.spi.Exposure;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a value has to do with sensitive data.
 *
 * @param literals the slots of the statement's literals that it may be
 * @param origin the stored column that it is, but for those literals; null if it is not known to be just one
 * @param direct whether it is surely one thing wherever a row uses it: a literal where it is written, or a row's own
 *     stored value. What a {@code CASE} or a subquery picks is not, since an engine may pick anew for each use
 * @param pair its part in a row of a key-value table; null if it has none
 * @param cutAt for {@link Form#CUT}, the bytes below which a text is surely whole
 */
public record Taint(
        Form form,
        ValueType type,
        Label label,
        Set<Integer> literals,
        @Nullable Origin origin,
        boolean direct,
        KeyValues.@Nullable Pair pair,
        int cutAt) {
    public static final Taint NULL = of(Form.NULL);
    public static final Taint CLEAR = of(Form.CLEAR);
    static final Taint REVEALED = of(Form.REVEALED);

    /** From harmless to worst. */
    public enum Form {
        NULL,
        LITERAL,
        /** The domain of an email, which is an open fact. */
        DOMAIN,
        /** From columns that the owner has exempted, and no others. */
        REVEALED,
        CLEAR,
        /** A whole text in which sensitive values have been found. It is shown without them. */
        TEXT,
        /** The start of such a text. */
        CUT,
        /** A value of a key-value table that has sensitive keys. */
        KEYED,
        /** Sensitive values as they are stored. */
        PLAIN,
        /** Whole sensitive values in another case, or trimmed, or with literals among them. */
        FOLDED,
        /** Whole sensitive values without their punctuation. */
        STRIPPED,
        /** Whole sensitive values among others, which the query may have chosen. */
        MIXED,
        /** Computed from a sensitive value. */
        DERIVED
    }

    static Taint of(Form form) {
        return new Taint(form, ValueType.OTHER, Label.NONE, Set.of(), null, false, null, 0);
    }

    static Taint literal(ValueType type, int slot) {
        return new Taint(Form.LITERAL, type, Label.NONE, Set.of(slot), null, true, null, 0);
    }

    static Taint stored(Form form, ValueType type, Label label, Origin origin) {
        return new Taint(form, type, label, Set.of(), origin, true, null, 0);
    }

    public static Taint derived(Label label) {
        return new Taint(Form.DERIVED, ValueType.OTHER, label, Set.of(), null, false, null, 0);
    }

    static Taint derivedFrom(String column, String reason) {
        return derived(Label.unknown(column, reason));
    }

    /** Of a value that is worked out from these in any way. Whether that is allowed is for {@link MaskRule} to say. */
    public static Taint computed(List<Taint> parts) {
        boolean revealed = false;
        boolean clear = false;
        for (Taint part : parts) {
            if (part.isSensitive()) {
                return derived(part.label);
            }
            revealed |= part.form == Form.REVEALED;
            clear |= part.form == Form.CLEAR || part.form == Form.DOMAIN;
        }
        return revealed && !clear ? REVEALED : CLEAR;
    }

    /** Of a column that is one of these, though it is not known which. */
    public static Taint oneOf(List<Taint> candidates) {
        Taint any = candidates.stream().reduce(NULL, Taint::or);
        return any.isText() ? any.unpaired() : computed(candidates);
    }

    static boolean anySensitive(List<Taint> parts) {
        return parts.stream().anyMatch(Taint::isSensitive);
    }

    public boolean isSensitive() {
        return form.compareTo(Form.TEXT) >= 0;
    }

    /** Whether it is a text that is shown but for the values in it. */
    boolean isText() {
        return form == Form.TEXT || form == Form.CUT;
    }

    /** Whether each value is all of a sensitive one, or one of the {@link #literals}. */
    boolean isWhole() {
        return form == Form.PLAIN || form == Form.FOLDED || form == Form.STRIPPED;
    }

    /** Whether it is whole and of this kind, with each character still in its place. */
    boolean isIntact(Kind kind) {
        return (form == Form.PLAIN || form == Form.FOLDED) && label.is(kind);
    }

    /** Whether it is a row's own stored value, which no query can choose. */
    boolean isStored() {
        return direct && origin != null;
    }

    Taint as(Form other) {
        return new Taint(other, type, label, literals, origin, direct, pair, cutAt);
    }

    Taint typed(ValueType other) {
        return new Taint(form, other, label, literals, origin, direct, pair, cutAt);
    }

    Taint labelled(Label other) {
        return new Taint(form, type, other, literals, origin, direct, pair, cutAt);
    }

    Taint paired(KeyValues.@Nullable Pair other) {
        return new Taint(form, type, label, literals, origin, direct, other, cutAt);
    }

    /** Once it is parted from its row's key, nothing can judge the value of a key-value table. */
    Taint unpaired() {
        return (form == Form.KEYED ? as(Form.MIXED) : this).paired(null);
    }

    Taint indirect() {
        return new Taint(form, type, label, literals, origin, false, pair, cutAt);
    }

    /** A subquery gives its bare NULL a type, to which a text that meets it may be converted. */
    Taint fromSubquery() {
        return form == Form.NULL ? CLEAR : this;
    }

    Taint cut(int bytes) {
        int least = form == Form.CUT ? Math.min(cutAt, bytes) : bytes;
        return new Taint(Form.CUT, ValueType.TEXT, label, literals, null, false, null, least);
    }

    /** As a view gives it: under its own name, which may hide the one behind, and with none of the view's literals. */
    Taint behind(String column, ValueType declared) {
        if (form == Form.NULL || form == Form.LITERAL) {
            return CLEAR.typed(declared);
        }
        return new Taint(form, declared, label.named(column), Set.of(), origin, direct, pair, cutAt);
    }

    /** Of a value that is either this or the other. */
    Taint or(Taint other) {
        if (other.form.compareTo(form) > 0) {
            return other.or(this);
        }
        if (other.form == Form.NULL || other.equals(this)) {
            return this;
        }
        boolean literal = other.form == Form.LITERAL;
        Form mixed = switch (form) {
            case DOMAIN -> literal ? Form.CLEAR : form;
            case REVEALED -> other.form == Form.DOMAIN ? Form.CLEAR : form;
            case KEYED -> Form.MIXED;
            case PLAIN -> literal ? Form.FOLDED : other.isWhole() ? form : Form.MIXED;
            case FOLDED, STRIPPED -> literal || other.isWhole() ? form : Form.MIXED;
            case NULL, LITERAL, CLEAR, TEXT, CUT, MIXED, DERIVED -> form;
        };
        Set<Integer> slots = new HashSet<>(literals);
        slots.addAll(other.literals);
        return new Taint(
                mixed,
                type == other.type ? type : ValueType.OTHER,
                other.isSensitive() ? label.or(other.label) : label,
                Set.copyOf(slots),
                literal ? origin : null,
                false,
                null,
                other.form == Form.CUT ? Math.min(cutAt, other.cutAt) : cutAt);
    }

    /** What may be shown of it on its own, without a key beside it. */
    public Exposure exposure() {
        return switch (form) {
            case NULL, LITERAL, CLEAR, TEXT -> Exposure.CLEAR;
            case DOMAIN -> Exposure.MAIL_DOMAIN;
            case REVEALED -> Exposure.REVEALED;
            case CUT -> new Exposure.Cut(cutAt);
            case PLAIN -> label.kind().isEmpty() ? Exposure.DERIVED : new Exposure.Plain(label.kind());
            case KEYED, FOLDED, STRIPPED, MIXED, DERIVED -> Exposure.DERIVED;
        };
    }
}
