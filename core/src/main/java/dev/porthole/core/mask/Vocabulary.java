package dev.porthole.core.mask;

import dev.porthole.core.mask.Term.Strength;
import dev.porthole.core.mask.Word.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/**
 * The words that people build names from, read from one file for each language. {@code vocabulary/en.properties}
 * explains the format. A set of languages is an int, with a bit for each.
 *
 * <p>The first answer waits for this class, so it loads with plain loops.
 */
final class Vocabulary {
    /** English comes first, since the others are explained in its words. */
    static final List<String> FILES =
            List.of("en", "de", "fr", "es", "pt", "it", "nl", "pl", "tr", "id", "zh", "other");

    static final int ENGLISH = 1;

    private static final String TRANSLATION = "en.";
    private static final Map<String, Sense> SENSES = new HashMap<>(8192);
    private static final Map<String, List<Term>> TERMS = new HashMap<>(4096);
    private static final Map<String, Integer> INFLECTIONS = new HashMap<>();
    private static final int HEAD_FIRST = load();

    /** What one language makes of a spelling. */
    private static final class Sense {
        final int language;
        final @Nullable Sense next;

        @Nullable
        String standard;

        int roles;
        int excepts;

        Sense(int language, @Nullable Sense next) {
            this.language = language;
            this.next = next;
        }
    }

    private Vocabulary() {}

    /** The languages that have a word. */
    static int languagesOf(String spelling) {
        int languages = 0;
        for (Sense sense = SENSES.get(spelling); sense != null; sense = sense.next) {
            languages |= sense.language;
        }
        return languages;
    }

    /** Whether any of these languages puts what a thing is before whose it is, as in {@code senha_usuario}. */
    static boolean isHeadFirst(int languages) {
        return (languages & HEAD_FIRST) != 0;
    }

    /** Each ending that leaves a word's meaning as it is, with the languages that have it. */
    static Map<String, Integer> inflections() {
        return INFLECTIONS;
    }

    /** The terms whose words, run together, are spelt so. */
    static List<Term> terms(String letters) {
        return TERMS.getOrDefault(letters, List.of());
    }

    /** A word as these languages understand it. It has the roles of the English word that it stands for as well. */
    static Word word(String spelling, int languages) {
        String standard = null;
        boolean isForeign = false;
        int roles = 0;
        int excepts = 0;
        for (Sense sense = SENSES.get(spelling); sense != null; sense = sense.next) {
            if ((sense.language & languages) != 0) {
                standard = sense.standard == null ? standard : sense.standard;
                // English was read first, so it is the last in the chain.
                isForeign = sense.language != ENGLISH;
                roles |= sense.roles;
                excepts |= sense.excepts;
            }
        }
        if (standard == null) {
            return new Word(spelling, spelling, isForeign, roles, excepts);
        }
        Word english = word(standard, ENGLISH);
        return new Word(spelling, english.standard(), isForeign, roles | english.roles(), excepts | english.excepts());
    }

    static ResourceBundle file(String name) {
        return ResourceBundle.getBundle("dev.porthole.core.mask.vocabulary.".concat(name), Locale.ROOT);
    }

    /** Fills the maps, and returns the head-first languages. */
    private static int load() {
        int headFirst = 0;
        for (int i = 0; i < FILES.size(); i++) {
            ResourceBundle file = file(FILES.get(i));
            int language = 1 << i;
            List<String> lists = new ArrayList<>();
            // Translations go first, since phrases are indexed by them.
            for (String key : file.keySet()) {
                if (key.startsWith(TRANSLATION)) {
                    String english = key.substring(TRANSLATION.length());
                    for (String spelling : split(file.getString(key), " ")) {
                        sense(spelling, language).standard = english;
                    }
                } else if (key.equals("headfirst")) {
                    headFirst |= Boolean.parseBoolean(file.getString(key)) ? language : 0;
                } else {
                    lists.add(key);
                }
            }
            for (String key : lists) {
                addList(key, split(file.getString(key), " "), language);
            }
        }
        return headFirst;
    }

    private static void addList(String key, List<String> entries, int language) {
        List<String> parts = split(key.toUpperCase(Locale.ROOT), ".");
        if (key.equals("inflections")) {
            for (String ending : entries) {
                INFLECTIONS.put(ending, INFLECTIONS.getOrDefault(ending, 0) | language);
            }
        } else if (key.equals("lookalikes")) {
            addTerms(entries, null, Strength.CERTAIN, language);
        } else if (parts.size() == 1) {
            int role = Role.valueOf(parts.get(0)).bit();
            for (String spelling : entries) {
                sense(spelling, language).roles |= role;
            }
        } else if (parts.get(1).equals("EXCEPT")) {
            int topic = Topic.valueOf(parts.get(0)).bit();
            for (String spelling : entries) {
                sense(spelling, language).excepts |= topic;
            }
        } else {
            addTerms(entries, Topic.valueOf(parts.get(0)), Strength.valueOf(parts.get(1)), language);
        }
    }

    private static void addTerms(List<String> entries, @Nullable Topic topic, Strength strength, int language) {
        Term single = new Term(topic, strength, language, false);
        Term phrase = new Term(topic, strength, language, true);
        for (String entry : entries) {
            if (entry.indexOf('+') < 0) {
                sense(entry, language);
                addTerm(entry, single);
            } else {
                addPhrases(split(entry, "+"), 0, "", "", phrase);
            }
        }
    }

    /** Adds every choice among the words from {@code index} on, both as it is spelt and in its standard words. */
    private static void addPhrases(List<String> words, int index, String spelt, String standard, Term term) {
        if (index == words.size()) {
            addTerm(spelt, term);
            if (!standard.equals(spelt)) {
                addTerm(standard, term);
            }
            return;
        }
        for (String spelling : split(words.get(index), "|")) {
            String english = word(spelling, term.language() | ENGLISH).standard();
            if ((languagesOf(spelling) & ENGLISH) == 0) {
                sense(spelling, term.language());
            }
            addPhrases(words, index + 1, spelt.concat(spelling), standard.concat(english), term);
        }
    }

    private static void addTerm(String letters, Term term) {
        List<Term> earlier = TERMS.putIfAbsent(letters, List.of(term));
        if (earlier != null) {
            List<Term> all = new ArrayList<>(earlier);
            all.add(term);
            TERMS.put(letters, all);
        }
    }

    private static Sense sense(String spelling, int language) {
        Sense first = SENSES.get(spelling);
        for (Sense sense = first; sense != null; sense = sense.next) {
            if (sense.language == language) {
                return sense;
            }
        }
        Sense added = new Sense(language, first);
        SENSES.put(spelling, added);
        return added;
    }

    private static List<String> split(String text, String separator) {
        List<String> parts = new ArrayList<>();
        for (StringTokenizer tokens = new StringTokenizer(text, separator); tokens.hasMoreTokens(); ) {
            parts.add(tokens.nextToken());
        }
        return parts;
    }
}
