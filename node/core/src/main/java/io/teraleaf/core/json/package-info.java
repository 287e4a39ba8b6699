/** JSON documents as their text in normal form, which is read in place and never as a tree. */
@NullMarked
package io.teraleaf.core.json;

import org.jspecify.annotations.NullMarked;
