import pytest
from lxml import etree

from converter.code.declarations import declarations, package_of, reported_names
from converter.code.declarations import tests_at as at_line
from converter.code.junit import read_cases
from converter.model.errors import InputError

PYTHON = """# top
import pytest

def test_first():
    pass
@pytest.mark.parametrize(
    "n", [1]  # above
)
def test_second(n):
    pass  # inside

def helper():
    pass  # nowhere

# group
class TestSum:
    def test_third(self):
        pass
"""


@pytest.mark.parametrize(
    ("comment", "names"),
    [
        ("top", ["test_first", "test_second", "test_third"]),
        ("above", ["test_second"]),
        ("inside", ["test_second"]),
        ("nowhere", []),
        ("group", ["test_third"]),
    ],
)
def test_a_tag_belongs_to_the_tests_that_it_stands_at(comment, names):
    line = PYTHON[: PYTHON.index(f"# {comment}")].count("\n") + 1
    assert [test.name for test in at_line(line, declarations(PYTHON))] == names


def case_name(classname, name):
    root = etree.Element("testsuite", name="cart")
    etree.SubElement(root, "testcase", classname=classname, name=name)
    return next(read_cases(root)).name


JAVASCRIPT = "describe('cart', () => {\n  it('adds (twice)', () => {\n  });\n});"
JAVA = """package shop;
class CartTest {
  @ParameterizedTest
  @CsvSource({
  "a"
  })
  void adds(int n) {}
}"""


@pytest.mark.parametrize(
    ("path", "text", "classname", "name"),
    [
        ("py/tests/test_cart.py", "class TestA:\n  def test_x(s): 0", "tests.test_cart.TestA", "test_x[a-1]"),
        ("web/cart.test.js", JAVASCRIPT, "cart adds (twice)", "cart adds (twice)"),
        ("web/cart.test.js", JAVASCRIPT, "cart.test.js", "cart > adds (twice)"),
        ("web/cart.test.js", JAVASCRIPT, "test", "adds (twice)"),
        ("src/test/java/shop/CartTest.java", JAVA, "shop.CartTest", "adds(int)[1]"),
        ("cart/a_test.go", "package cart\nfunc TestAdd(t *T) {\n}", "example.org/shop/cart", "TestAdd/empty"),
        ("T/A.cs", "namespace S.T;\nclass A {\n  [Fact] public void Adds() {}\n}", "S.T.A", "S.T.A.Adds"),
        ("src/cart.rs", "mod tests {\n  #[test]\n  fn adds() {}\n}", "shop", "cart::tests::adds"),
        ("a_test.cc", "TEST_F(Cart, Adds) {\n}", "Cart", "Adds"),
        ("a.feature", "Feature: Cart\n\nScenario: Add one\n  Given x", "Cart", "Add one"),
    ],
)
def test_a_test_is_known_by_the_name_that_its_runner_reports(path, text, classname, name):
    (test,) = (each for each in declarations(text) if each.is_test)
    assert case_name(classname, name) in reported_names(test, path, package_of(text))


def test_a_test_of_the_same_name_in_another_file_is_another():
    (test,) = declarations("def test_x(): pass")
    assert case_name("tests.api.test_a", "test_x") not in reported_names(test, "tests/unit/test_a.py", "")


def test_a_table_of_tests_is_known_by_a_glob():
    text = "describe('pay', () => {\n  it.each([\n    [1, f('a')],\n  ])('takes %i coins', () => {});\n});"
    (test,) = (each for each in declarations(text) if each.is_test)
    assert (test.first_line, test.line) == (2, 4)
    assert "pay takes*coins" in reported_names(test, "pay.test.js", "")


def test_other_xml_is_refused():
    with pytest.raises(InputError, match="no JUnit report"):
        list(read_cases(etree.Element("coverage")))


DISPLAYED = """package shop;
@DisplayName("A cart")
class CartTest {
  @Test
  @DisplayName("adds an item (twice)")
  void adds() {}

  @Test
  void removes() {}
}"""
XUNIT = """namespace shop;
public class CartTest {
  [Fact(DisplayName = "adds an item (twice)")]
  public void Adds() {}
  [Fact]
  public void Removes() {}
}"""


@pytest.mark.parametrize(
    ("text", "classname"), [(DISPLAYED, "shop.CartTest"), (DISPLAYED, "A cart"), (XUNIT, "shop.CartTest")]
)
def test_a_test_is_known_by_its_display_name_too(text, classname):
    tests = [each for each in declarations(text) if each.is_test]
    adds, removes = (reported_names(test, "test/CartTest.java", package_of(text)) for test in tests)
    assert case_name(classname, "adds an item (twice)") in set(adds) - set(removes)
    assert case_name("shop.CartTest", "adds()") in adds


def test_a_parameter_is_not_taken_for_a_path():
    assert case_name("tests.test_a", "test_x[a::b]") == case_name("tests.test_a", "test_x")
