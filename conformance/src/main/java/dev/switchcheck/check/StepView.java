package dev.switchcheck.check;

import java.util.Map;

/**
 * One step of a failing schedule, as a report draws it.
 *
 * @param words such as "root resumes A"
 * @param next who runs afterwards
 * @param occupants who then occupies each shared stack that has an occupant
 */
public record StepView(String words, String actor, String next, Map<String, String> occupants) {}
