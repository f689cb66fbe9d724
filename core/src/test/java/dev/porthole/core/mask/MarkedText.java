package dev.porthole.core.mask;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A text in which each value is marked as {@code «kind:value»}. A line break is written as ¶. */
record MarkedText(String marked) {
    private static final Pattern VALUE = Pattern.compile("(?s)«(\\w+):(.*?)»");

    static Stream<MarkedText> ofLines(String lines) {
        return lines.lines().map(line -> new MarkedText(line.replace('¶', '\n')));
    }

    String text() {
        return VALUE.matcher(marked).replaceAll("$2");
    }

    String shown() {
        return VALUE.matcher(marked).replaceAll("<$1:masked>");
    }

    /** Where each value starts and ends in the {@link #text}. */
    List<int[]> spans() {
        List<int[]> spans = new ArrayList<>();
        int marks = 0;
        for (Matcher value = VALUE.matcher(marked); value.find(); ) {
            int start = value.start() - marks;
            spans.add(new int[] {start, start + value.group(2).length()});
            marks += value.group().length() - value.group(2).length();
        }
        return spans;
    }

    @Override
    public String toString() {
        return marked;
    }
}
