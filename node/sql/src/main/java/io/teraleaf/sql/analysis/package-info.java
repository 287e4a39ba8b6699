/** What can be proved about the rows of a plan or the truth of a condition. */
@NullMarked
package io.teraleaf.sql.analysis;

import org.jspecify.annotations.NullMarked;
