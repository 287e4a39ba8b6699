/** The functions that go between bytes and their spellings: bases, digests, ids and addresses. */
@NullMarked
package io.teraleaf.execution.function.encoding;

import org.jspecify.annotations.NullMarked;
