/**
 * Names of databases, objects and columns: as catalogs spell them, as people type them, and as settings match them.
 * It serves Porthole's own modules, and may change in any release.
 */
@NullMarked
package dev.porthole.core.names;

import org.jspecify.annotations.NullMarked;
