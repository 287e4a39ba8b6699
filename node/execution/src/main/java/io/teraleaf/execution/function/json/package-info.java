/** The JSON functions. They work on documents as text in normal form. */
@NullMarked
package io.teraleaf.execution.function.json;

import org.jspecify.annotations.NullMarked;
