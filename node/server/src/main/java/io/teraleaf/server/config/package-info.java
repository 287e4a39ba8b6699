/** What a node is told when it starts, and the reasons why it may refuse to. */
@NullMarked
package io.teraleaf.server.config;

import org.jspecify.annotations.NullMarked;
