const panel = document.getElementById("locate");
const button = panel.querySelector("button");
const fail = () => (panel.querySelector("[role=status]").textContent = panel.dataset.failure);

async function fillCity({ coords }) {
  const fields = button.form.elements;
  const body = new URLSearchParams({
    // About a kilometre: enough to find the city, too little to find the house.
    latitude: coords.latitude.toFixed(2),
    longitude: coords.longitude.toFixed(2),
    csrfmiddlewaretoken: fields.csrfmiddlewaretoken.value,
  });
  const response = await fetch(panel.dataset.url, { method: "POST", body });
  if (!response.ok) return fail();
  fields.city.value = (await response.json()).city;
}

panel.hidden = !navigator.geolocation;
button.addEventListener("click", () => navigator.geolocation.getCurrentPosition(fillCity, fail));
