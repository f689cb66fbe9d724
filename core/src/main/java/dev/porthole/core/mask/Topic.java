package dev.porthole.core.mask;

/** What a term of the vocabulary names. It is finer than a {@link Kind}: an integer can be a postcode but no street. */
enum Topic {
    EMAIL(Kind.EMAIL),
    PHONE(Kind.PHONE),
    SSN(Kind.SSN),
    NATIONALID(Kind.NATIONAL_ID),
    /** A national ID whose name, on a number, means something else: a numeric {@code tax_id} points at a tax rate. */
    TEXTID(Kind.NATIONAL_ID),
    CARD(Kind.CARD),
    CVV(Kind.CARD),
    BANK(Kind.BANK),
    PASSWORD(Kind.PASSWORD),
    PIN(Kind.PASSWORD),
    SECRET(Kind.SECRET),
    /** A code that is sent to someone to type in. */
    OTP(Kind.SECRET),
    SESSION(Kind.SECRET),
    STREET(Kind.ADDRESS),
    /** Also a house number. */
    POSTCODE(Kind.ADDRESS),
    CITY(Kind.CITY),
    NAME(Kind.NAME),
    BIRTHDATE(Kind.BIRTHDATE);

    private final Kind kind;

    Topic(Kind kind) {
        this.kind = kind;
    }

    Kind kind() {
        return kind;
    }

    @SuppressWarnings("EnumOrdinal") // A set of these is an int, since thousands are made at start-up.
    int bit() {
        return 1 << ordinal();
    }

    boolean isShortCode() {
        return this == PIN || this == CVV || this == OTP;
    }

    boolean isCredential() {
        return kind.isCredential();
    }
}
