package dev.porthole.core.mask;

import static dev.porthole.core.mask.Characters.at;
import static dev.porthole.core.mask.Characters.isDigit;
import static dev.porthole.core.mask.Characters.isLetter;
import static dev.porthole.core.mask.Characters.plain;
import static dev.porthole.core.mask.Characters.startsWith;

/**
 * The first few groups of digits from some point in a text, such as {@code 202) 555-0143}. Most questions are about the
 * first {@code count} groups, since a value may be followed by another number.
 */
final class DigitGroups {
    private static final int MOST_GROUPS = 8;
    private static final int MOST_DIGITS = 19;

    private final String text;
    private final int[] starts = new int[MOST_GROUPS];
    private final int[] ends = new int[MOST_GROUPS];
    private int size;

    DigitGroups(String text, int start) {
        this.text = text;
        int digits = 0;
        int next = start;
        while (size < MOST_GROUPS && isDigit(at(text, next))) {
            starts[size] = next;
            while (isDigit(at(text, next)) && digits <= MOST_DIGITS) {
                next++;
                digits++;
            }
            if (digits > MOST_DIGITS) {
                break;
            }
            ends[size++] = next;
            next = afterSeparator(next);
        }
    }

    private int afterSeparator(int index) {
        int next = at(text, index) == ')' ? index + 1 : index;
        char c = plain(at(text, next));
        if (c == ' ' || c == '-' || c == '.') {
            next++;
        }
        return at(text, next) == '(' ? next + 1 : next;
    }

    int size() {
        return size;
    }

    int end(int count) {
        return ends[count - 1];
    }

    int length(int group) {
        return ends[group] - starts[group];
    }

    int digitCount(int count) {
        int digits = 0;
        for (int group = 0; group < count; group++) {
            digits += length(group);
        }
        return digits;
    }

    String digits(int count) {
        StringBuilder digits = new StringBuilder();
        for (int group = 0; group < count; group++) {
            digits.append(text, starts[group], ends[group]);
        }
        return digits.toString();
    }

    char firstDigit(int group) {
        return text.charAt(starts[group]);
    }

    /** The lengths of the groups as the digits of one number: 324 for an SSN. */
    int shape(int count) {
        int shape = 0;
        for (int group = 0; group < count; group++) {
            shape = shape * 10 + Math.min(length(group), 9);
        }
        return shape;
    }

    /** The character that follows a group. */
    char separator(int group) {
        return plain(at(text, ends[group]));
    }

    int separators(int count, char separator) {
        int separators = 0;
        for (int group = 0; group < count - 1; group++) {
            separators += separator(group) == separator ? 1 : 0;
        }
        return separators;
    }

    boolean isEvenlySeparated(int count) {
        return separators(count, separator(0)) == count - 1;
    }

    /** Whether the groups end where a value can, and not in the middle of a code, a time or a fraction. */
    boolean endsCleanly(int count) {
        int end = end(count);
        char next = plain(at(text, end));
        if (next == '-' || next == '.' || next == ':') {
            return !isDigit(at(text, end + 1));
        }
        boolean isExtension =
                (startsWith(text, end, "x") && isDigit(at(text, end + 1))) || startsWith(text, end, "ext");
        return isExtension || !isLetter(next);
    }

    /** Whether the groups are a stretch of a longer list of numbers with only spaces between them. */
    boolean isInList(int count) {
        int start = starts[0];
        return separators(count, ' ') == count - 1
                && ((size > count && endsCleanly(count + 1)) || (at(text, start - 1) == ' ' && isListItem(start - 2)));
    }

    private boolean isListItem(int lastDigit) {
        int index = lastDigit;
        while (isDigit(at(text, index))) {
            index--;
        }
        return index < lastDigit && "-:/".indexOf(at(text, index)) < 0;
    }
}
