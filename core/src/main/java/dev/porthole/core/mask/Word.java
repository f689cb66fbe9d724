package dev.porthole.core.mask;

/**
 * One word of a name, as the name's languages understand it.
 *
 * @param standard the English word that it stands for, or else its spelling
 * @param roles a bit for each {@link Role}
 * @param excepts a bit for each {@link Topic} to whose terms it gives another meaning
 */
record Word(String spelling, String standard, boolean isForeign, int roles, int excepts) {
    /** The word lists of a vocabulary file. {@code en.properties} explains each. */
    enum Role {
        FORMS,
        JOINERS,
        FACTS,
        HEADS,
        RELATED,
        QUESTIONS,
        COUNTS,
        PEOPLE,
        PLACES,
        VAGUE,
        ENDINGS,
        WORDS;

        @SuppressWarnings("EnumOrdinal") // A set of these is an int, since thousands are made at start-up.
        int bit() {
            return 1 << ordinal();
        }
    }

    boolean isIn(Role role) {
        return (roles & role.bit()) != 0;
    }

    boolean means(String english) {
        return standard.equals(english);
    }

    boolean isFact() {
        return isIn(Role.FACTS) || isIn(Role.HEADS);
    }

    /** Whether it says only which one or in what form, as {@code home}, {@code hashed} and {@code of} do. */
    boolean isFiller() {
        return isIn(Role.FORMS) || isIn(Role.JOINERS) || spelling.length() == 1;
    }

    boolean changesMeaningOf(Topic topic) {
        return (excepts & topic.bit()) != 0;
    }
}
