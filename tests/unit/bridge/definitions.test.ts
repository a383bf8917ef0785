import { expect, test } from 'vitest';
import { definedBy } from '../../../bridge/repository/definitions';
import { Source } from '../../../bridge/repository/source';

test.each([
  ['export const MAX_RETRIES: number = 3;', 'MAX_RETRIES'],
  ['export default async function* readRows(path) {', 'readRows'],
  ['  private async loadCart(id: string): Promise<Cart> {', 'loadCart'],
  ['  loadCart(id) {', 'loadCart'],
  ['export type CartId = string;', 'CartId'],
  ['module.exports = {', undefined],
  ['async def load_cart(cart_id):', 'load_cart'],
  ['class Cart(Base):', 'Cart'],
  ['TIMEOUT: int = 30', 'TIMEOUT'],
  ['func (s *Server) ServeCart(w http.ResponseWriter) {', 'ServeCart'],
  ['type Cart struct {', 'Cart'],
  ['\tMaxItems = 40', 'MaxItems'],
  ['pub(crate) async fn load_cart<T>(id: T) -> Cart {', 'load_cart'],
  ['pub const MAX_ITEMS: usize = 40;', 'MAX_ITEMS'],
  ['    public static final int MAX_ITEMS = 40;', 'MAX_ITEMS'],
  ['    public Map<String, List<Item>> loadCart(String id) throws IOException {', 'loadCart'],
  ['static struct cart *load_cart(int id)', 'load_cart'],
  ['#define MAX_ITEMS 40', 'MAX_ITEMS'],
  ['Cart::~Cart() = default;', undefined],
  ['void Cart::addItem(Item item) {', 'addItem'],
  ['  def self.load_cart(id)', 'load_cart'],
  ['    public function loadCart($id)', 'loadCart'],
  ['suspend fun loadCart(id: String): Cart {', 'loadCart'],
  ['data class Cart(val id: String)', 'Cart'],
  ['local function load_cart(id)', 'load_cart'],
  ['(defn load_cart [id]', 'load_cart'],
  ['load_cart() {', 'load_cart'],
  ['load_cart <- function(id) {', 'load_cart'],
  ['CREATE TABLE IF NOT EXISTS cart_items (', 'cart_items'],
  ['  max_items: 40', 'max_items'],
  ['  "maxItems": 40,', 'maxItems'],
  ['export DATABASE_POOL=5', 'DATABASE_POOL'],
  ['  loadCart(id);', undefined],
  ['  load_cart(id)', undefined],
  ['  return loadCart(id)', undefined],
  ['  if (loadCart(id)) {', undefined],
  ["describe('loadCart', () => {", undefined],
  ["import { loadCart } from './cart';", undefined],
  ['// function loadCart() {', undefined],
  ['  count == MAX_ITEMS', undefined],
  ['a<b> '.repeat(99), undefined],
])('%s defines %s', (line, name) => {
  expect(definedBy(line, '')?.name).toBe(name);
});

test.each([
  ['function a(\n  x,\n) {\n  // why\n  go();\n}\n\nfunction b() {}', 5],
  ['def a():\n    one()\n\n    two()\nb = 1', 3],
  ['int a(void)\n{\n  go();\n}\nint b;', 4],
  ['class X\n  def a\n    go\n  end\n  def b\n  end\nend', 3],
  ['def a():\n    x = """\ntext\n"""\n    go()\nb = 1', 5],
  ['const a = sql`\nSELECT 1\n`;\nconst b = 1;', 3],
  ['a:\n- one\n- two\nb: 1', 3],
  ['class X {\n  a = 1;\n}', 1],
  ['fn a<T>(x: T)\nwhere\n    T: Copy,\n{\n    go(x)\n}\nfn b() {}', 6],
  ['func a() {\nloop:\n\tgo()\n}\nfunc b() {}', 4],
  ['class a {\npublic:\n#ifdef X\n  int x;\n#endif\n};\nint b;', 6],
])('a definition ends where its block does: %j', (text, length) => {
  const source = new Source(text);
  expect(source.bodyOf(source.definitionsOf('a')[0])).toHaveLength(length);
});
