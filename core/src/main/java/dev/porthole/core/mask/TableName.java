package dev.porthole.core.mask;

import dev.porthole.core.mask.Word.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The name of a column's table, or of a key's parent, which tells whose the column is. */
record TableName(List<Word> words, boolean isHeadFirst) {
    private static final int LONGEST_ABBREVIATION = 5;

    /** The word that says what the table's rows are: {@code user} in {@code sys_user_info}. */
    @Nullable
    Word subject() {
        Word subject = null;
        for (Word word : words) {
            boolean isOwner = word.isIn(Role.PEOPLE) || word.isIn(Role.PLACES);
            if (isHeadFirst && word.isForeign() && (isOwner || word.isFact())) {
                return word;
            }
            subject = word.isFiller() && !isOwner ? subject : word;
        }
        return subject;
    }

    /** As {@code adh} does in {@code adherents.mdp_adh}, and {@code clt} in {@code clients.clt_cp}. */
    boolean isAbbreviatedBy(Word word) {
        String letters = word.spelling();
        if (letters.length() > LONGEST_ABBREVIATION || (word.roles() != 0 && !word.isIn(Role.WORDS))) {
            return false;
        }
        for (Word whole : words) {
            int at = whole.spelling().charAt(0) == letters.charAt(0) ? 0 : -1;
            for (int i = 1; at >= 0 && i < letters.length(); i++) {
                at = whole.spelling().indexOf(letters.charAt(i), at + 1);
            }
            if (at >= 0 && letters.length() < whole.spelling().length()) {
                return true;
            }
        }
        return false;
    }
}
