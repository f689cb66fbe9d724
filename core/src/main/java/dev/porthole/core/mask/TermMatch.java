package dev.porthole.core.mask;

import dev.porthole.core.mask.Term.Strength;
import dev.porthole.core.mask.Word.Role;
import java.util.ArrayList;
import java.util.List;

/** A term that the words of a name spell from {@code start} up to {@code end}. */
record TermMatch(Topic topic, Strength strength, int start, int end) {
    private static final int MOST_WORDS = 5;

    /** The terms in a name, less those within a lookalike: the last first, and of those that end alike the longest. */
    static List<TermMatch> in(List<Word> words, int languages) {
        List<TermMatch> matches = new ArrayList<>();
        List<int[]> lookalikes = new ArrayList<>();
        for (int end = words.size(); end > 0; end--) {
            for (int start = Math.max(0, end - MOST_WORDS); start < end; start++) {
                for (Term term : termsOf(words.subList(start, end), languages)) {
                    Topic topic = term.topic();
                    if (topic == null) {
                        lookalikes.add(new int[] {start, end});
                    } else {
                        matches.add(new TermMatch(topic, term.strength(), start, end));
                    }
                }
            }
        }
        for (int[] span : lookalikes) {
            matches.removeIf(match -> match.start >= span[0] && match.end <= span[1]);
        }
        return matches;
    }

    /** Terms are found by their letters, so that {@code e_mail}, {@code PassWord} and {@code shou_ji} are all one. */
    private static List<Term> termsOf(List<Word> span, int languages) {
        StringBuilder letters = new StringBuilder();
        List<String> standard = new ArrayList<>();
        for (int i = 0; i < span.size(); i++) {
            Word word = span.get(i);
            letters.append(word.spelling());
            if (i == 0 || i == span.size() - 1 || !word.isIn(Role.JOINERS)) {
                standard.add(word.standard());
            }
        }
        List<Term> found = new ArrayList<>();
        for (Term term : Vocabulary.terms(letters.toString())) {
            // t_in is no TIN.
            boolean isWhole =
                    span.size() == 1 || term.isPhrase() || letters.length() >= NameSplitter.SHORTEST_UNMISTAKABLE;
            // A weak term has its table to go on, so it needs no sign of its language, unless English has the word too.
            boolean needsLanguage = span.size() == 1
                    && !term.isPhrase()
                    && (term.strength() != Strength.WEAK
                            || (Vocabulary.languagesOf(letters.toString()) & Vocabulary.ENGLISH) != 0);
            if (isWhole && (!needsLanguage || isOf(term, languages))) {
                found.add(term);
            }
        }
        if (span.size() > 1 && letters.length() >= NameSplitter.SHORTEST_UNMISTAKABLE) {
            // e_posta is one word in two pieces.
            String whole = letters.toString();
            String english =
                    Vocabulary.word(whole, Vocabulary.languagesOf(whole)).standard();
            if (!english.equals(whole)) {
                addTranslated(english, false, languages, found);
            }
        }
        String translated = String.join("", standard);
        if (!translated.contentEquals(letters)) {
            addTranslated(translated, span.size() > 1, languages, found);
        }
        // key_api is an api_key, but card_id is no id_card.
        if (standard.size() == 2 && !standard.get(1).equals("id")) {
            addTranslated(standard.get(1).concat(standard.get(0)), true, languages, found);
        }
        return found;
    }

    private static void addTranslated(String letters, boolean isPhrase, int languages, List<Term> found) {
        for (Term term : Vocabulary.terms(letters)) {
            if (isOf(term, languages) && (term.isPhrase() || !isPhrase)) {
                found.add(term);
            }
        }
    }

    private static boolean isOf(Term term, int languages) {
        return (term.language() & languages) != 0;
    }
}
