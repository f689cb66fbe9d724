package dev.porthole.sqlguard.internal.parse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The literals and bound values of one statement, which its {@link QueryShape} leaves out. Each has a slot, and equal
 * entries of a list share one. This records what was read of them, since a decision that read nothing else holds for
 * every statement with the same shape.
 */
public final class Literals {
    private final List<List<Value>> slots;
    private final Map<Integer, List<Optional<String>>> consulted = new HashMap<>();

    /**
     * One literal or bound value.
     *
     * @param exact whether {@code text} is surely what the engine reads, unlike the digits of {@code X'61'}
     * @param position its index among the parameters if it is bound, and otherwise among the statement's tokens
     */
    public record Value(String text, boolean exact, boolean bound, int position) {
        public boolean isBlank() {
            return exact && text.isBlank();
        }
    }

    Literals(List<List<Value>> slots) {
        this.slots = slots;
    }

    /** The values in a slot, for a use that is made anew for each statement. */
    public List<Value> in(int slot) {
        return slot == Term.Literal.NO_SLOT ? List.of() : slots.get(slot);
    }

    /** The texts in a slot, for a decision to rest on. Empty if any of them is not known exactly. */
    public Optional<List<String>> texts(int slot) {
        List<Optional<String>> texts = consulted.computeIfAbsent(slot, this::read);
        return !texts.isEmpty() && texts.stream().allMatch(Optional::isPresent)
                ? Optional.of(texts.stream().map(Optional::orElseThrow).toList())
                : Optional.empty();
    }

    /** Whether another statement with the same shape has the same texts wherever these were consulted. */
    public Predicate<Literals> sameWhereConsulted() {
        Map<Integer, List<Optional<String>>> expected = Map.copyOf(consulted);
        return other -> expected.entrySet().stream()
                .allMatch(slot -> other.read(slot.getKey()).equals(slot.getValue()));
    }

    private List<Optional<String>> read(int slot) {
        return in(slot).stream()
                .map(value -> Optional.of(value.text()).filter(text -> value.exact()))
                .distinct()
                .toList();
    }
}
