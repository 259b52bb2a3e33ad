package dev.switchcheck.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.switchcheck.campaign.Environment;
import dev.switchcheck.subject.Manifest;
import org.junit.jupiter.api.Test;

class SettingsTest {
  private static Settings settings(String name, String value) {
    java.util.Properties properties = new java.util.Properties();
    properties.setProperty(name, value);
    return new Settings(properties);
  }

  @Test
  void readsArchitecturesByAnyOfTheirNames() {
    Manifest swco = Environment.open().subjects().find("swco");

    assertThat(settings("arch", "ARM64, amd64").matrix(swco).cells())
        .extracting(cell -> cell.arch().name())
        .containsExactly("aarch64", "x86_64");
  }

  @Test
  void takesTheSeedAsGiven() {
    assertThat(settings("seed", "-42").budget().seed()).isEqualTo(-42);
  }

  @Test
  void refusesWhatIsNoNumber() {
    assertThatThrownBy(() -> settings("seed", "lucky").budget())
        .hasMessage("-Dseed must be a whole number, not \"lucky\"");
  }
}
