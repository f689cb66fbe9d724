package dev.porthole.core.names;

import dev.porthole.core.PortholeException;

/** The names of environments and tokens, which need no quotes anywhere. */
public final class PlainNames {
    private static final int LONGEST_NAME = 64;

    private PlainNames() {}

    /** Whether {@code name} is fit for a new environment or token: it has to be typed in commands as it stands. */
    public static boolean isName(String name) {
        return !name.isEmpty()
                && name.length() <= LONGEST_NAME
                && Character.isLetterOrDigit(name.charAt(0))
                && holdsOnly(name, "-_.");
    }

    /** The name without surrounding space, if it {@linkplain #isName is one}. */
    public static String requireName(String typed) {
        String name = typed.strip();
        if (!isName(name)) {
            throw PortholeException.badSetting(
                    "name",
                    "A name is 1 to " + LONGEST_NAME
                            + " letters, digits, '-', '_' or '.', and starts with a letter or digit.",
                    "Use a short name such as staging or prod-eu.");
        }
        return name;
    }

    public static boolean holdsOnly(String text, String punctuation) {
        for (int i = 0; i < text.length(); i++) {
            if (!Character.isLetterOrDigit(text.charAt(i)) && punctuation.indexOf(text.charAt(i)) < 0) {
                return false;
            }
        }
        return true;
    }
}
