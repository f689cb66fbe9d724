package dev.porthole.core.mask;

import static dev.porthole.core.mask.Characters.isDigit;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Remembers the keys that a scanner has met, so that each is judged once, and found again without copying it. */
final class KeyPaths {
    private static final int SLOTS = 4_096;
    private static final int MOST_PROBES = 8;
    private static final int DEEPEST = 16;
    private static final int LONGEST_KEY = 64;
    private static final int SHORTEST_ID = 8;

    private final KeyPath inBothCases = KeyPath.root(false);
    private final KeyPath inOneCase = KeyPath.root(true);
    private @Nullable KeyPath[] slots = new KeyPath[0];

    KeyPath root(boolean isInOneCase) {
        return isInOneCase ? inOneCase : inBothCases;
    }

    /** The path of the key from {@code start} up to {@code end}. A number or an id is as an array's index: no key. */
    KeyPath child(KeyPath parent, String text, int start, int end) {
        int from = Math.max(start, end - LONGEST_KEY);
        if (isIndex(text, from, end)) {
            return parent;
        }
        KeyPath above = parent.depth() < DEEPEST ? parent : root(parent.isInOneCase());
        int hash = above.hash();
        for (int i = from; i < end; i++) {
            hash = 31 * hash + text.charAt(i);
        }
        if (slots.length == 0) {
            slots = new KeyPath[SLOTS];
        }
        int slot = (hash * 0x9E3779B9) >>> 16;
        for (int probe = 0; probe < MOST_PROBES; probe++) {
            KeyPath known = slots[++slot % SLOTS];
            if (known == null) {
                break;
            }
            if (known.parent() == above && known.key().length() == end - from && text.startsWith(known.key(), from)) {
                return known;
            }
        }
        KeyPath path = above.child(text.substring(from, end));
        slots[slot % SLOTS] = path;
        return path;
    }

    private static boolean isIndex(String text, int start, int end) {
        int letters = 0;
        for (int i = start; i < end; i++) {
            char c = text.charAt(i);
            if (!isDigit(c) && c != '-') {
                if (end - start < SHORTEST_ID || !HexFormat.isHexDigit(c)) {
                    return false;
                }
                letters++;
            }
        }
        return letters == 0 || letters < end - start;
    }
}
