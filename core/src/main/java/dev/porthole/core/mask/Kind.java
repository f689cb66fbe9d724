package dev.porthole.core.mask;

/** A sort of sensitive data. */
public enum Kind {
    EMAIL("email", "@emails"),
    PHONE("phone", "@phones"),
    SSN("ssn", "@ssns"),
    NATIONAL_ID("nationalid", "@nationalids"),
    CARD("card", "@cards"),
    BANK("bank", "@banks"),
    PASSWORD("password", "@passwords"),
    SECRET("secret", "@secrets"),
    NAME("name", "@names"),
    /** A street line or a postcode. */
    ADDRESS("address", "@addresses"),
    /** Part of an address, so its stand-ins say so, but too coarse to mask by default. */
    CITY("address", "@cities"),
    BIRTHDATE("birthdate", "@birthdates");

    private final String label;
    private final String setting;

    Kind(String label, String setting) {
        this.label = label;
        this.setting = setting;
    }

    /** As stand-ins spell it. */
    public String label() {
        return label;
    }

    /** As {@code maskColumns} and {@code revealColumns} spell it. */
    public String setting() {
        return setting;
    }

    boolean isCredential() {
        return this == PASSWORD || this == SECRET;
    }

    public boolean isMaskedByDefault() {
        return this != NAME && this != CITY && this != BIRTHDATE;
    }
}
