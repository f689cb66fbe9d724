package dev.porthole.sqlguard.internal.sql;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A list of an engine's own names, written as a block of lower-case words. One that ends in {@code *} is a prefix. */
public final class WordList {
    private final Set<String> words = new HashSet<>();
    private final List<String> prefixes = new ArrayList<>();

    public WordList(String block) {
        for (String word : block.replace('\n', ' ').split(" ", -1)) {
            if (word.endsWith("*")) {
                prefixes.add(word.substring(0, word.length() - 1));
            } else if (!word.isEmpty()) {
                words.add(word);
            }
        }
    }

    /** Regardless of case. */
    public boolean has(String name) {
        String word = name.toLowerCase(Locale.ROOT);
        return words.contains(word) || prefixes.stream().anyMatch(word::startsWith);
    }
}
