package dev.porthole.core.internal.paging;

import dev.porthole.core.PortholeException;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.answer.Document;
import dev.porthole.core.answer.Format;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An answer about one object, in sections. When they do not fit {@code maxBytes} they run on over further pages, a
 * table by its rows and a text by its lines, so that nothing is out of reach.
 */
public final class PagedAnswer {
    private static final int LINES_PER_PAGE = 400;
    private static final int PAGING_FIELDS_BYTES = 60;
    private static final int LINE_RANGE_BYTES = 45;

    /** JSON spends at most this on one character. */
    private static final int WIDEST_CHARACTER_BYTES = 6;

    private sealed interface Section {
        String name();
    }

    private record Table(String name, List<String> columns, List<List<@Nullable Object>> rows) implements Section {}

    private record Text(String name, List<String> lines) implements Section {}

    /** A row, or a line or part of one, with its number. */
    private record Entry(int section, Object content, int line) {}

    private final Answer heading;
    private final int maxBytes;
    private final List<Section> sections = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();

    /** Every page starts with {@code heading}. */
    public PagedAnswer(Answer heading, int maxBytes) {
        this.heading = heading;
        this.maxBytes = maxBytes;
    }

    /** Adds a table, less the columns that are null in every row. One with no rows is left out. */
    public void table(String name, List<String> columns, List<List<@Nullable Object>> rows) {
        int[] used = IntStream.range(0, columns.size())
                .filter(column -> rows.stream().anyMatch(row -> row.get(column) != null))
                .toArray();
        List<List<@Nullable Object>> narrowed = new ArrayList<>();
        for (List<@Nullable Object> row : rows) {
            narrowed.add(Rows.of(Arrays.stream(used).mapToObj(row::get).toArray()));
        }
        sections.add(new Table(name, Arrays.stream(used).mapToObj(columns::get).toList(), narrowed));
    }

    public void text(String name, @Nullable String text) {
        if (text != null) {
            sections.add(new Text(name, text.lines().toList()));
        }
    }

    public void note(String note) {
        notes.add(note);
    }

    public Answer page(int number) {
        List<List<Entry>> pages =
                paginate(maxBytes - Rows.bytes(heading) - Rows.bytes(List.copyOf(notes)) - PAGING_FIELDS_BYTES);
        if (number > pages.size()) {
            throw PortholeException.invalid(
                    "There is no page " + number + ".", "The last page is " + pages.size() + ".");
        }
        Document.Builder page = Document.builder().putAll(heading);
        pages.get(number - 1).stream()
                .collect(Collectors.groupingBy(Entry::section, TreeMap::new, Collectors.toList()))
                .forEach((section, entries) -> write(page, sections.get(section), entries));
        if (pages.size() > 1) {
            page.put("page", number).put("pages", pages.size()).put("hasMore", number < pages.size());
        }
        Answer answer = page.putIfAny("notes", List.copyOf(notes)).build();
        if (!ByteCap.fits(answer, Format.JSON, maxBytes)) {
            throw Rows.tooLarge(maxBytes);
        }
        return answer;
    }

    private List<List<Entry>> paginate(int room) {
        List<List<Entry>> pages = new ArrayList<>();
        List<Entry> page = new ArrayList<>();
        int used = 0;
        for (int section = 0; section < sections.size(); section++) {
            int frame = frameBytes(sections.get(section));
            int onPage = 0;
            for (Entry entry : entries(section, room - frame - 1)) {
                int size = Rows.bytes(entry.content()) + 1;
                boolean full = used + size + (onPage == 0 ? frame : 0) > room
                        || (entry.line() > 0 && onPage == LINES_PER_PAGE);
                if (full && !page.isEmpty()) {
                    pages.add(page);
                    page = new ArrayList<>();
                    used = 0;
                    onPage = 0;
                }
                used += size + (onPage++ == 0 ? frame : 0);
                page.add(entry);
            }
        }
        pages.add(page);
        return pages;
    }

    private static int frameBytes(Section section) {
        return section instanceof Table table
                ? Rows.bytes(Map.of(
                        table.name(), Document.table(table.columns(), List.of()).build()))
                : 2 * Rows.bytes(section.name()) + LINE_RANGE_BYTES;
    }

    private List<Entry> entries(int section, int room) {
        List<Entry> entries = new ArrayList<>();
        if (sections.get(section) instanceof Table table) {
            table.rows().forEach(row -> entries.add(new Entry(section, Rows.within(room, row), 0)));
        } else if (sections.get(section) instanceof Text text) {
            for (int line = 0; line < text.lines().size(); line++) {
                for (String piece : pieces(text.lines().get(line), room)) {
                    entries.add(new Entry(section, piece, line + 1));
                }
            }
        }
        return entries;
    }

    /** A line that no page could hold is split, as MySQL's views need: it stores each as one line. */
    private static List<String> pieces(String line, int room) {
        if (Rows.bytes(line) <= room) {
            return List.of(line);
        }
        int[] characters = line.codePoints().toArray();
        int length = Math.max(1, room / WIDEST_CHARACTER_BYTES - 1);
        List<String> pieces = new ArrayList<>();
        for (int start = 0; start < characters.length; start += length) {
            pieces.add(new String(characters, start, Math.min(length, characters.length - start)));
        }
        return pieces;
    }

    private static void write(Document.Builder page, Section section, List<Entry> entries) {
        if (section instanceof Table table) {
            List<List<?>> rows = entries.stream()
                    .<List<?>>map(entry -> (List<?>) entry.content())
                    .toList();
            page.put(table.name(), Document.table(table.columns(), rows).build());
        } else if (section instanceof Text text) {
            int first = entries.get(0).line();
            int last = first;
            StringBuilder shown = new StringBuilder();
            for (Entry entry : entries) {
                shown.append(entry.line() > last ? "\n" : "").append(entry.content());
                last = entry.line();
            }
            page.put(text.name(), shown.toString());
            if (first > 1 || last < text.lines().size()) {
                page.put(
                        text.name() + "Lines",
                        first + "-" + last + " of " + text.lines().size());
            }
        }
    }
}
