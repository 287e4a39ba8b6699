package io.teraleaf.operator.model;

import java.util.Map;

/**
 * What the Secrets say that accounts' passwords are to be.
 *
 * @param users by name, without those whose Secret has no usable password
 */
public record Passwords(PasswordHashes operator, Map<String, PasswordHashes> users) {}
