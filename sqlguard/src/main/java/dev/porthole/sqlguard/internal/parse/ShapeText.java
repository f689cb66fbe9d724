package dev.porthole.sqlguard.internal.parse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The text of a {@link QueryShape} while it is written. What the parser need not see travels through it as a string: a
 * literal as its kind and its slot, such as {@code 't0'}, and an operator or a type as {@code 'd0'}.
 */
final class ShapeText {
    static final char TEXT = 't';
    static final char NUMBER = 'n';
    static final char DETAIL = 'd';

    /** Slots are numbered last, so that equal entries of a list have the same text until then. */
    private static final char SLOT = '#';

    private final StringBuilder text = new StringBuilder();
    private final List<List<Literals.Value>> slots = new ArrayList<>();
    private final Map<String, Integer> details = new LinkedHashMap<>();

    /** How far the text has come. */
    record Mark(int length, int slots) {}

    void write(String piece) {
        text.append(piece);
    }

    /** A number that could be the position of an output column has that {@code ordinal}, and any other has 0. */
    void literal(char kind, int ordinal, Literals.Value value) {
        text.append('\'').append(kind).append(SLOT).append(':').append(ordinal).append('\'');
        List<Literals.Value> slot = new ArrayList<>(1);
        slot.add(value);
        slots.add(slot);
    }

    void detail(String detail) {
        text.append('\'')
                .append(DETAIL)
                .append(details.computeIfAbsent(detail, unused -> details.size()))
                .append('\'');
    }

    Mark mark() {
        return new Mark(text.length(), slots.size());
    }

    String since(Mark mark) {
        return text.substring(mark.length());
    }

    /** Erases what was written since {@code mark}, and adds its literals to those of the equal entry at {@code first}. */
    void mergeInto(Mark first, Mark mark) {
        List<List<Literals.Value>> erased = slots.subList(mark.slots(), slots.size());
        for (int index = 0; index < erased.size(); index++) {
            slots.get(first.slots() + index).addAll(erased.get(index));
        }
        erased.clear();
        text.setLength(mark.length());
    }

    String finish() {
        StringBuilder numbered = new StringBuilder(text.length() + slots.size());
        int slot = 0;
        for (int index = 0; index < text.length(); index++) {
            if (text.charAt(index) == SLOT) {
                numbered.append(slot++);
            } else {
                numbered.append(text.charAt(index));
            }
        }
        return numbered.toString();
    }

    List<String> details() {
        return List.copyOf(details.keySet());
    }

    Literals literals() {
        return new Literals(slots);
    }
}
