// An order's page from its link: the server has written its facts, and this adds the checkout.

import { byId } from "../common/dom.js";
import { showCheckout } from "./checkout.js";
import { showFailure } from "./frame.js";

const [, sale_id, id] = location.pathname.match(/sales\/(\d+)\/orders\/(\d+)/);
const query = `?${new URLSearchParams({ key: new URLSearchParams(location.search).get("key") })}`;
const showAgain = () => location.replace(`/sales/${sale_id}/orders/${id}${query}`);

showCheckout(byId("checkout"), { sale_id, id }, showAgain, query).catch(showFailure);
