package dev.porthole.core.internal.explore;

import static java.util.stream.Collectors.joining;

import dev.porthole.core.answer.Answer;
import dev.porthole.core.answer.Document;
import dev.porthole.core.internal.catalog.Redactor;
import dev.porthole.core.internal.catalog.Resolver;
import dev.porthole.core.internal.catalog.VisibleCatalog;
import dev.porthole.core.internal.paging.PagedAnswer;
import dev.porthole.core.internal.paging.Rows;
import dev.porthole.core.spi.catalog.CatalogObject;
import dev.porthole.core.spi.catalog.Definition;
import dev.porthole.core.spi.catalog.Kind;
import dev.porthole.core.spi.catalog.NameFilter;
import dev.porthole.core.spi.catalog.Routine;
import java.util.List;
import java.util.Set;

/** The {@code procedure_info} and {@code function_info} actions. */
final class RoutineInfo {
    private RoutineInfo() {}

    /** A name that only the other kind of routine has is answered too: which kind it is may be the question. */
    static Answer answer(VisibleCatalog catalog, Request request, Kind asked) {
        CatalogObject routine = Resolver.ofRoutines(catalog).require(request.routine());
        NameFilter itself = NameFilter.of(List.of(routine));
        List<Routine> namesakes = catalog.routines(itself);
        Kind kind = namesakes.stream().anyMatch(each -> each.kind() == asked) ? asked : routine.kind();
        List<Routine> overloads =
                namesakes.stream().filter(each -> each.kind() == kind).toList();
        List<Definition> definitions = catalog.definitions(Set.of(kind), itself, List.of());

        Redactor redaction = catalog.redaction();
        PagedAnswer pages = new PagedAnswer(
                Document.builder()
                        .put("schema", routine.name().schema())
                        .put("name", routine.name().name())
                        .put("type", kind.label())
                        .putIfAny("overloads", overloads.size() > 1 ? overloads.size() : null)
                        .build(),
                catalog.call().policy().maxBytes());
        for (int position = 0; position < overloads.size(); position++) {
            Routine overload = overloads.get(position);
            String number = overloads.size() > 1 ? String.valueOf(position + 1) : "";
            pages.text("comment" + number, redaction.text(overload.comment()));
            pages.table(
                    "parameters" + number,
                    List.of("name", "type", "mode", "default"),
                    overload.parameters().stream()
                            .map(parameter -> Rows.of(
                                    parameter.name(),
                                    redaction.text(parameter.type()),
                                    parameter.mode(),
                                    redaction.text(parameter.defaultValue())))
                            .toList());
            pages.text("returns" + number, redaction.text(overload.returns()));
            for (Definition definition : definitions) {
                if (definition.label().equals(overload.overload())) {
                    pages.text("definition" + number, catalog.textOf(definition, pages::note));
                }
            }
        }
        return pages.page(request.page());
    }

    /** Such as {@code (film integer, OUT copies integer) -> boolean}. */
    static String signature(Routine routine) {
        String parameters = routine.parameters().stream()
                .map(parameter -> (parameter.mode().equals("IN") ? "" : parameter.mode() + " ")
                        + (parameter.name() == null ? "" : parameter.name() + " ")
                        + parameter.type())
                .collect(joining(", ", "(", ")"));
        return routine.returns() == null ? parameters : parameters + " -> " + routine.returns();
    }
}
