package dev.porthole.sqlguard.internal.parse;

/** A statement could not be followed with certainty. The message finishes the sentence "It cannot be traced: …". */
public final class Untraceable extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Untraceable(String reason) {
        super(reason, null, false, false);
    }
}
