package dev.porthole.core.mask;

/** A sensitive value in a text, from {@code start} up to {@code end}. */
public record Find(Kind kind, int start, int end) {}
